variable "ttl" {
  default = 3600
}

resource "terraform_data" "zone" {
  input = { domain = jsondecode(file("../settings.json")).domain }
}

resource "terraform_data" "record" {
  for_each = toset(["www", "api"])
  input    = { name = each.key, ttl = var.ttl, zone_id = terraform_data.zone.id }
}
