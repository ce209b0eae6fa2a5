terraform {
  required_providers {
    sample = {
      source  = "localhost:8443/slipway/sample"
      version = "~> 0.1.0"
    }
  }
}
