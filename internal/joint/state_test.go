package joint

import (
	"testing"

	"github.com/tidwall/gjson"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/txn"
)

const (
	netState = `{"version":4,"serial":7,"outputs":{"id":{"value":"new","type":"string","sensitive":true}},"resources":[
		{"mode":"managed","type":"a_b","name":"plain","provider":"provider[\"r/hashicorp/a\"]","instances":[{"future":12345678901234567890}]},
		{"mode":"managed","type":"c_d","name":"block","provider":"provider[\"r/acme/c\"]","instances":[{"dependencies":["a_b.plain"]}]},
		{"module":"module.m[\"k\"]","mode":"managed","type":"a_b","name":"alias","provider":"provider[\"r/hashicorp/a\"].eu","instances":[]}]}`
	appState = `{"version":4,"serial":2,"resources":[
		{"mode":"data","type":"terraform_remote_state","name":"n","instances":[{"attributes":{"backend":"http","config":{"address":"https://sg/api/v1/states/net/backend"}}}]},
		{"mode":"managed","type":"a_b","name":"gone","instances":[{"dependencies":["data.terraform_remote_state.n"]}]}]}`
)

var stateTree = tree{
	"net/a.tf": "terraform {\nrequired_providers { mine = { source = \"acme/c\" } }\n}\nprovider \"mine\" { x = 1 }",
	"app/a.tf": readsNet,
}

func pick(state []byte, path string) string { return gjson.GetBytes(state, path+"|@ugly").Raw }

func TestStatesAreJoinedAndSplit(t *testing.T) {
	joined := must.Get(stateTree.join(stateOf(netState), stateOf(appState))).State
	verify.Equal(t, pick(joined, "resources.#.provider"),
		`["provider[\"r/hashicorp/a\"]","module.net.provider[\"r/acme/c\"]","module.net.provider[\"r/hashicorp/a\"].eu"]`)
	verify.Equal(t, pick(joined, `resources.#(name=="gone").instances.0.dependencies`),
		`["module.app.data.terraform_remote_state.n","module.net.a_b.plain","module.net.c_d.block","module.net.module.m.a_b.alias"]`)

	states := must.Get(Split(joined, nil))
	for n, was := range []string{netState, appState} {
		verify.Equal(t, pick(states[n], "resources"), pick([]byte(was), "resources"))
		verify.Equal(t, IsJoined(states[n]), false)
	}
	verify.Equal(t, IsJoined(joined), true)
	verify.Equal(t, pick(states[0], "outputs"), pick([]byte(netState), "outputs"))
	verify.Equal(t, pick(states[1], "[serial,lineage]"), `[7,"`+txn.Lineage(planID, appID)+`"]`)
}

func TestAReadIsRecordedAsItsOwnRootWouldHaveIt(t *testing.T) {
	layout := must.Get(stateTree.join(stateOf(netState), stateOf(appState)))
	applied := []byte(set(string(layout.State), "resources.0.instances.0.attributes", gjson.Parse(`{"backend":"local","workspace":"default",
		"config":{"value":{"path":"`+Dir+`/net.outputs"}},"outputs":{"value":{"kept":1},"type":["object",{"kept":"number"}]}}`).Value(), true))

	verify.Equal(t, pick(must.Get(Split(applied, layout.Rows))[1], "resources.0.instances.0"), `{"attributes":{"backend":"http",`+
		`"config":{"value":{"address":"https://sg/api/v1/states/net/backend","password":"s3cret"},"type":["object",{"address":"string","password":"string"}]},`+
		`"outputs":{"type":["object",{"id":"string","kept":"number"}],"value":{"id":"new","kept":1}},"workspace":null},`+
		`"sensitive_attributes":[[{"type":"get_attr","value":"config"},{"type":"get_attr","value":"password"}]]}`)
	verify.Equal(t, pick(must.Get(Split(applied, nil))[1], "resources.#.name"), `["gone"]`)
}
