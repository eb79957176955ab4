resource "terraform_data" "flow_logs" {
  input = { vpc_id = terraform_data.vpc.id, retention_days = 30 }
}
