// Command provider is example.com/test/toy, whose one resource type lives only in the state.
//
// Its schema's version is the major version in its file's name, so one build serves as several releases.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var (
	settings = &proto.Schema{Block: &proto.SchemaBlock{Attributes: []*proto.SchemaAttribute{
		{Name: "region", Type: tftypes.String, Optional: true},
	}}}
	// A thing's region is that of its provider.
	thing = &proto.Schema{Block: &proto.SchemaBlock{Attributes: []*proto.SchemaAttribute{
		{Name: "value", Type: tftypes.String, Optional: true},
		{Name: "region", Type: tftypes.String, Computed: true},
	}}}
)

func main() {
	if _, err := fmt.Sscanf(filepath.Base(os.Args[0]), "terraform-provider-toy_v%d.", &thing.Version); err != nil {
		log.Fatalf("no version in the name %s: %v", os.Args[0], err)
	}
	if err := tf5server.Serve("example.com/test/toy", func() proto.ProviderServer { return &toy{} }); err != nil {
		log.Fatal(err)
	}
}

// toy has only the methods that an engine calls for such a resource.
type toy struct {
	proto.ProviderServer
	region tftypes.Value
}

func (*toy) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	return &proto.GetProviderSchemaResponse{Provider: settings, ResourceSchemas: map[string]*proto.Schema{"toy_thing": thing}}, nil
}

func (*toy) GetResourceIdentitySchemas(context.Context, *proto.GetResourceIdentitySchemasRequest) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (*toy) PrepareProviderConfig(_ context.Context, r *proto.PrepareProviderConfigRequest) (*proto.PrepareProviderConfigResponse, error) {
	return &proto.PrepareProviderConfigResponse{PreparedConfig: r.Config}, nil
}

func (t *toy) ConfigureProvider(_ context.Context, r *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	config, err := attributes(r.Config, settings)
	t.region = config["region"]
	return &proto.ConfigureProviderResponse{}, err
}

func (*toy) ValidateResourceTypeConfig(context.Context, *proto.ValidateResourceTypeConfigRequest) (*proto.ValidateResourceTypeConfigResponse, error) {
	return &proto.ValidateResourceTypeConfigResponse{}, nil
}

func (*toy) UpgradeResourceState(_ context.Context, r *proto.UpgradeResourceStateRequest) (*proto.UpgradeResourceStateResponse, error) {
	value, err := r.RawState.Unmarshal(thing.ValueType())
	if err != nil {
		return nil, err
	}
	state, err := proto.NewDynamicValue(thing.ValueType(), value)
	return &proto.UpgradeResourceStateResponse{UpgradedState: &state}, err
}

func (*toy) ReadResource(_ context.Context, r *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	return &proto.ReadResourceResponse{NewState: r.CurrentState}, nil
}

func (t *toy) PlanResourceChange(_ context.Context, r *proto.PlanResourceChangeRequest) (*proto.PlanResourceChangeResponse, error) {
	planned, err := attributes(r.ProposedNewState, thing)
	if err != nil || planned == nil {
		return &proto.PlanResourceChangeResponse{PlannedState: r.ProposedNewState}, err
	}
	planned["region"] = t.region
	state, err := proto.NewDynamicValue(thing.ValueType(), tftypes.NewValue(thing.ValueType(), planned))
	return &proto.PlanResourceChangeResponse{PlannedState: &state}, err
}

func (*toy) ApplyResourceChange(_ context.Context, r *proto.ApplyResourceChangeRequest) (*proto.ApplyResourceChangeResponse, error) {
	return &proto.ApplyResourceChangeResponse{NewState: r.PlannedState}, nil
}

// attributes decodes an object, and returns nil for a null one.
func attributes(encoded *proto.DynamicValue, schema *proto.Schema) (map[string]tftypes.Value, error) {
	value, err := encoded.Unmarshal(schema.ValueType())
	if err != nil || value.IsNull() {
		return nil, err
	}
	var all map[string]tftypes.Value
	err = value.As(&all)
	return all, err
}
