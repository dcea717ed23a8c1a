variable "names" {
  default = ["red", "green", "blue", "grey"]
}

resource "null_resource" "zone" {
  for_each = toset(var.names)
  triggers = { name = each.key }
}
