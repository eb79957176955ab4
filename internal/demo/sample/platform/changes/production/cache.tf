resource "terraform_data" "cache" {
  input = { engine = "valkey", subnets = data.terraform_remote_state.network.outputs.subnet_ids }
}
