resource "terraform_data" "private_subnet" {
  input = cidrsubnet(local.address_space, 8, 1)
}
