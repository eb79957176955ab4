variable "environment" {}
variable "size" {}
variable "network" {}

resource "terraform_data" "database" {
  input = { name = "orders-${var.environment}", engine = "postgres", security_group = var.network.security_groups.database }
}

resource "terraform_data" "server" {
  for_each = var.network.subnets
  input    = { size = var.size, subnet_id = each.value, database_id = terraform_data.database.id }
}

resource "terraform_data" "load_balancer" {
  input = { security_group = var.network.security_groups.web, targets = [for server in terraform_data.server : server.id] }
}

resource "terraform_data" "health_check" {
  input = { load_balancer_id = terraform_data.load_balancer.id, path = "/healthz" }
}
