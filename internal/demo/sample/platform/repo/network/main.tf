terraform {
  backend "local" { path = "DEMO_DIR/network.tfstate" }
}

variable "zones" {
  default = ["a", "b"]
}

locals {
  region = jsondecode(file("../settings.json")).region
}

resource "terraform_data" "vpc" {
  input = { name = "platform", region = local.region, cidr_block = "10.8.0.0/16" }
}

resource "terraform_data" "internet_gateway" {
  input = { vpc_id = terraform_data.vpc.id }
}

resource "terraform_data" "security_group" {
  for_each = { web = 443, database = 5432 }
  input    = { name = each.key, port = each.value, vpc_id = terraform_data.vpc.id }
}

module "zone" {
  source     = "../modules/zone"
  for_each   = toset(var.zones)
  name       = "${local.region}${each.key}"
  cidr_block = cidrsubnet(terraform_data.vpc.input.cidr_block, 4, index(var.zones, each.key))
  vpc_id     = terraform_data.vpc.id
  gateway_id = terraform_data.internet_gateway.id
}

resource "terraform_data" "storage_endpoint" {
  input = { service = "s3", zones = [for zone in module.zone : zone.name] }
}

output "subnets" {
  value = { for zone in module.zone : zone.name => zone.private_subnet_id }
}

output "security_groups" {
  value = { for name, group in terraform_data.security_group : name => group.id }
}
