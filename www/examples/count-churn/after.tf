variable "names" {
  default = ["red", "blue", "grey"] # "green" is dropped
}

resource "null_resource" "zone" {
  count    = length(var.names)
  triggers = { name = var.names[count.index] }
}
