package main

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
)

func newJob() resource.Resource {
	return &kind[job]{name: "job", attributes: map[string]schema.Attribute{
		"function":    schema.StringAttribute{Required: true, Description: "The name of the function to call."},
		"timeout_sec": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(60)},
	}}
}

// job is both the Terraform state and the spec that the API takes.
type job struct {
	Name       string `tfsdk:"name" json:"-"`
	Function   string `tfsdk:"function" json:"function"`
	TimeoutSec int64  `tfsdk:"timeout_sec" json:"timeoutSec"`
}

func (j job) path() string { return "jobs/" + j.Name }

func (j job) get(ctx context.Context, api client) (job, error) {
	live := struct{ Spec job }{job{Name: j.Name}}
	err := api.call(ctx, http.MethodGet, j.path(), nil, &live)
	return live.Spec, err
}

func (j job) put(ctx context.Context, api client) (job, error) {
	return j, api.call(ctx, http.MethodPut, j.path(), j, nil)
}
