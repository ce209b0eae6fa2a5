// The sample operator's Terraform provider.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
)

// Set at build time.
var version = "dev"

func main() {
	err := providerserver.Serve(
		context.Background(),
		func() provider.Provider { return sampleProvider{} },
		providerserver.ServeOpts{Address: "localhost:8443/slipway/sample"},
	)
	if err != nil {
		log.Fatal(err)
	}
}
