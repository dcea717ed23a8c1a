# The server, which had create_before_destroy, is removed
# while its image is replaced.
resource "terraform_data" "image" {
  triggers_replace = "release-2" # was "release-1"
}
