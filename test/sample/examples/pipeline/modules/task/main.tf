variable "name" {
  type = string
}

variable "timeout_sec" {
  type = number
}

resource "sample_function" "this" {
  name      = var.name
  code_hash = substr(sha256(var.name), 0, 12)
}

resource "sample_job" "this" {
  name        = "${var.name}-nightly"
  function    = sample_function.this.name
  timeout_sec = var.timeout_sec
}

output "job" {
  value = sample_job.this.name
}
