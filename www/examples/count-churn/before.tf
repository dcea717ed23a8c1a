variable "names" {
  default = ["red", "green", "blue", "grey"]
}

resource "null_resource" "zone" {
  count    = length(var.names)
  triggers = { name = var.names[count.index] }
}
