variable "name" {}
variable "cidr_block" {}
variable "vpc_id" {}
variable "gateway_id" {}

resource "terraform_data" "public_subnet" {
  input = { zone = var.name, vpc_id = var.vpc_id, cidr_block = cidrsubnet(var.cidr_block, 4, 0) }
}

resource "terraform_data" "private_subnet" {
  input = { zone = var.name, vpc_id = var.vpc_id, cidr_block = cidrsubnet(var.cidr_block, 4, 1) }
}

resource "terraform_data" "nat_gateway" {
  input = { subnet_id = terraform_data.public_subnet.id, gateway_id = var.gateway_id }
}

resource "terraform_data" "route_table" {
  input = { subnet_id = terraform_data.private_subnet.id, default_route = terraform_data.nat_gateway.id }
}

output "name" {
  value = terraform_data.private_subnet.input.zone
}

output "private_subnet_id" {
  value = terraform_data.private_subnet.id
}
