variable "share" {}

moved {
  from = null_resource.old
  to   = terraform_data.converted
}

resource "terraform_data" "converted" {}

moved {
  from = terraform_data.first
  to   = terraform_data.renamed
}

resource "terraform_data" "renamed" {
  input = { share = var.share }
}
