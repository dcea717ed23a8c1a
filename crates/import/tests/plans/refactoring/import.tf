import {
  to = terraform_data.found
  id = "found-1"
}

resource "terraform_data" "found" {}
