package main

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func newFunction() resource.Resource {
	return &kind[function]{name: "function", attributes: map[string]schema.Attribute{
		"code_hash": schema.StringAttribute{Required: true, Description: "A new value deploys the function again."},
		"phase":     schema.StringAttribute{Computed: true},
	}}
}

type function struct {
	Name     string       `tfsdk:"name"`
	CodeHash string       `tfsdk:"code_hash"`
	Phase    types.String `tfsdk:"phase"`
}

type functionSpec struct {
	CodeHash string `json:"codeHash"`
}

func (f function) path() string { return "functions/" + f.Name }

func (f function) get(ctx context.Context, api client) (function, error) {
	var live struct {
		Spec   functionSpec
		Status struct{ Phase, DeployedHash string }
	}
	err := api.call(ctx, http.MethodGet, f.path(), nil, &live)
	f.CodeHash, f.Phase = live.Spec.CodeHash, types.StringValue(live.Status.Phase)
	// After an update, the status describes the old code for a moment.
	if live.Status.DeployedHash != live.Spec.CodeHash {
		f.Phase = types.StringValue("Pending")
	}
	return f, err
}

func (f function) put(ctx context.Context, api client) (function, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := api.call(ctx, http.MethodPut, f.path(), functionSpec{f.CodeHash}, nil); err != nil {
		return f, err
	}
	for {
		live, err := f.get(ctx, api)
		if err != nil || live.Phase.ValueString() == "Ready" {
			return live, err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
