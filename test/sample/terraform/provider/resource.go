package main

import (
	"context"
	"errors"
	"maps"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// model is the Terraform state of one object of the operator's.
type model[Self any] interface {
	path() string
	put(context.Context, client) (Self, error)
	get(context.Context, client) (Self, error)
}

// kind is the life cycle that sample_function and sample_job share.
type kind[Model model[Model]] struct {
	name       string
	attributes map[string]schema.Attribute
	api        client
}

func (k *kind[Model]) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + k.name
}

func (k *kind[Model]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = maps.Clone(k.attributes)
	resp.Schema.Attributes["name"] = schema.StringAttribute{
		Required:      true,
		PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
	}
}

func (k *kind[Model]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	k.api, _ = req.ProviderData.(client)
}

func (k *kind[Model]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = k.write(ctx, req.Plan, &resp.State)
}

func (k *kind[Model]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = k.write(ctx, req.Plan, &resp.State)
}

func (k *kind[Model]) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State) diag.Diagnostics {
	var wanted Model
	if problems := plan.Get(ctx, &wanted); problems.HasError() {
		return problems
	}
	written, err := wanted.put(ctx, k.api)
	if err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic("Could not write "+wanted.path(), err.Error())}
	}
	return state.Set(ctx, written)
}

func (k *kind[Model]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var known Model
	if resp.Diagnostics = req.State.Get(ctx, &known); resp.Diagnostics.HasError() {
		return
	}
	switch live, err := known.get(ctx, k.api); {
	case errors.Is(err, errNotFound):
		resp.State.RemoveResource(ctx)
	case err != nil:
		resp.Diagnostics.AddError("Could not read "+known.path(), err.Error())
	default:
		resp.Diagnostics = resp.State.Set(ctx, live)
	}
}

func (k *kind[Model]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var known Model
	if resp.Diagnostics = req.State.Get(ctx, &known); resp.Diagnostics.HasError() {
		return
	}
	if err := k.api.call(ctx, http.MethodDelete, known.path(), nil, nil); err != nil && !errors.Is(err, errNotFound) {
		resp.Diagnostics.AddError("Could not delete "+known.path(), err.Error())
	}
}
