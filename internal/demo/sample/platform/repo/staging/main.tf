terraform {
  backend "local" { path = "DEMO_DIR/staging.tfstate" }
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "DEMO_DIR/network.tfstate" }
}

module "shop" {
  source      = "../modules/shop"
  environment = "staging"
  size        = "small"
  network     = data.terraform_remote_state.network.outputs
}
