resource "sample_function" "hello" {
  name      = "hello"
  code_hash = substr(filesha256("${path.module}/hello.js"), 0, 12)
}

resource "sample_job" "greet" {
  name        = "greet"
  function    = sample_function.hello.name
  timeout_sec = 30
}

output "phase" {
  value = sample_function.hello.phase
}
