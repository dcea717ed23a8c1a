# The remote API allows one queue of each name (the input).
resource "terraform_data" "queue" {
  input            = "orders"
  triggers_replace = "standard"

  lifecycle {
    create_before_destroy = true
  }
}
