# One of two servers behind a balancer is to go.
resource "terraform_data" "server" {
  count = 1 # was 2
  input = "web-${count.index}"

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "balancer" {
  input = terraform_data.server[*].id
}
