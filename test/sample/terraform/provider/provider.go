package main

import (
	"cmp"
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type sampleProvider struct{}

func (sampleProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "sample", version
}

func (sampleProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"endpoint": schema.StringAttribute{Optional: true, Description: "The operator's URL. Default: SAMPLE_ENDPOINT."},
		"token":    schema.StringAttribute{Optional: true, Sensitive: true, Description: "Its bearer token. Default: SAMPLE_TOKEN."},
	}
}

func (sampleProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config struct {
		Endpoint types.String `tfsdk:"endpoint"`
		Token    types.String `tfsdk:"token"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	api := client{
		endpoint: cmp.Or(config.Endpoint.ValueString(), os.Getenv("SAMPLE_ENDPOINT")),
		token:    cmp.Or(config.Token.ValueString(), os.Getenv("SAMPLE_TOKEN")),
	}
	if api.endpoint == "" || api.token == "" {
		resp.Diagnostics.AddError("The operator's API is not configured", "Set SAMPLE_ENDPOINT and SAMPLE_TOKEN.")
	}
	resp.ResourceData = api
}

func (sampleProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{newFunction, newJob}
}

func (sampleProvider) DataSources(context.Context) []func() datasource.DataSource {
	return nil
}
