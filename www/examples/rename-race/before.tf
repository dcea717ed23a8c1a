# The remote API allows one bucket of each name (the input).
resource "terraform_data" "bucket" {
  input = "assets"
}
