resource "terraform_data" "updated" {
  input = {
    number  = 2, same = "x", added = null, retyped = ["s"], text = "one\n2\nthree\n"
    list    = [1, 2, 3, 9, 5, 6, 7]
    objects = [{ a = 1, b = 2 }, { a = 3, b = 5 }]
    json    = jsonencode({ a = 2, b = [1, 2] })
  }
}

resource "null_resource" "replaced" {
  triggers = { a = terraform_data.tainted.id, b = "2" }
  lifecycle { create_before_destroy = true }
}

resource "terraform_data" "counted" { count = 1 }
resource "terraform_data" "tainted" {}

resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [terraform_data.updated] }
}

resource "terraform_data" "fresh" {
  input = { json = jsonencode({ a = [1] }), text = "a\nb", none = null, empty = [], later = [null_resource.replaced.id] }
}

resource "terraform_data" "renamed" { input = "m" }
moved {
  from = terraform_data.old
  to   = terraform_data.renamed
}

resource "terraform_data" "imported" { input = "x" }
import {
  to = terraform_data.imported
  id = "abc"
}

data "null_data_source" "deferred" { inputs = { a = terraform_data.tainted.id } }

output "changed" { value = 2 }
output "unknown" { value = { a = terraform_data.tainted.id } }
output "secret" {
  value     = 2
  sensitive = true
}
