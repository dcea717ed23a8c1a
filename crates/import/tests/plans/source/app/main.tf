variable "release" {
  default = "1"
}

variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

module "server" {
  source   = "../shared/server"
  for_each = var.zones
  release  = var.release
}

resource "terraform_data" "balancer" {
  input = {
    servers  = [for server in module.server : server.id]
    password = sensitive("correct horse")
    weight   = 0.5
  }
}

resource "terraform_data" "cache" {
  count = 1
}
