resource "terraform_data" "network" {
  triggers_replace = "10.1.0.0/16" # was 10.0.0.0/16

  lifecycle {
    create_before_destroy = false # overridden
  }
}

resource "terraform_data" "subnet" {
  triggers_replace = terraform_data.network.id
}

resource "terraform_data" "server" {
  triggers_replace = terraform_data.subnet.id

  lifecycle {
    create_before_destroy = true
  }
}
