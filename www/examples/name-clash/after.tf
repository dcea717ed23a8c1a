# The remote API allows one queue of each name (the input).
resource "terraform_data" "queue" {
  input            = "orders"
  triggers_replace = "fifo" # was "standard"

  lifecycle {
    create_before_destroy = true
  }
}
