resource "terraform_data" "web_server" {
  input = local.image
}
