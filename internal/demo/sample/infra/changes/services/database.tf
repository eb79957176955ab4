resource "terraform_data" "database" {
  input = "large"

  provisioner "local-exec" {
    command = "sh meet.sh database queue"
  }
}
