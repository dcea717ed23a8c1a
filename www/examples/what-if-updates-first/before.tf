resource "terraform_data" "network" {
  triggers_replace = "10.0.0.0/16"
}

resource "terraform_data" "cache" {
  triggers_replace = terraform_data.network.id
}

resource "terraform_data" "app" {
  input = [terraform_data.network.id, terraform_data.cache.id]
}
