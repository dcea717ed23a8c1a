variable "release" {}

resource "null_resource" "this" {
  triggers = { release = var.release }

  lifecycle {
    create_before_destroy = true
  }
}

output "id" {
  value = null_resource.this.id
}
