module "extract" {
  source      = "./modules/task"
  name        = "extract"
  timeout_sec = 120
}

output "job" {
  value = module.extract.job
}
