variable "names" {
  default = ["red", "blue", "grey"] # "green" is dropped
}

resource "null_resource" "zone" {
  for_each = toset(var.names)
  triggers = { name = each.key }
}
