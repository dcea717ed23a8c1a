resource "terraform_data" "certificate" {
  input = "example.com"

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "listener" {
  input = terraform_data.certificate.id
}
