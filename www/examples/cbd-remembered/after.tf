# The certificate's block is gone, and its lifecycle with it.
# Only the prior state still says create_before_destroy.
resource "terraform_data" "listener" {
  input = "plain http"
}
