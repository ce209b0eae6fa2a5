# The addresses are those of scripts/sandbox.
image: 127.0.0.1:5000/sample/operator
namespace: sample
pull-secret: registry-auth
provider: localhost:8443/slipway/sample
bucket: terraform-registry
s3-endpoint: http://127.0.0.1:9000
