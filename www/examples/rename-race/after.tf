# The remote API allows one bucket of each name (the input).
resource "terraform_data" "assets" { # was "bucket"
  input = "assets"
}
