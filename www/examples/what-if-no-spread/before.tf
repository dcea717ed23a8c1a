resource "terraform_data" "image" {
  triggers_replace = "release-1"
}

resource "terraform_data" "server" {
  triggers_replace = terraform_data.image.id

  lifecycle {
    create_before_destroy = true
  }
}
