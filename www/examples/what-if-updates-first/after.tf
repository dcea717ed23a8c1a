# The cache is removed while the network is replaced.
resource "terraform_data" "network" {
  triggers_replace = "10.1.0.0/16" # was 10.0.0.0/16
}

resource "terraform_data" "app" {
  input = [terraform_data.network.id]
}
