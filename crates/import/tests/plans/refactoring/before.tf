resource "null_resource" "old" {}

resource "terraform_data" "first" {}
