resource "terraform_data" "database" {
  input = "small"
}
