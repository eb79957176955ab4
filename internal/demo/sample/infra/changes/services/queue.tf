resource "terraform_data" "queue" {
  input = "fifo"

  provisioner "local-exec" {
    command = "sh meet.sh queue database"
  }
}
