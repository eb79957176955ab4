resource "terraform_data" "public_subnet" {
  input = cidrsubnet(local.address_space, 8, 2)
}
