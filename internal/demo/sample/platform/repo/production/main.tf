terraform {
  backend "local" { path = "DEMO_DIR/production.tfstate" }
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "DEMO_DIR/network.tfstate" }
}

module "shop" {
  source      = "../modules/shop"
  environment = "production"
  size        = "large"
  network     = data.terraform_remote_state.network.outputs
}
