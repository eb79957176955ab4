package graph

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/e2e/stage"
	"stategraph/internal/client"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

func TestAnOperatorResolvesADeadScopedApply(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.Run("stategraph", "states", "create", "--name", "app")
	store := must.Get(client.New(w.url, string(must.Get(os.ReadFile(filepath.Join(w.dataDir, "admin.key")))), "")).Graph()
	state, id := must.Get(store.Outline(ctx, "app")).State, uuid.New()
	must.Do(store.Propose(ctx, txn.Proposal{ID: id, Digest: "d", Parts: []txn.Part{{State: state, Slice: lockmgr.Slice{Scope: []string{"t.b", "t.a"}, Context: []string{"var.v"}}}}}))
	must.Do(store.Admit(ctx, txn.Admission{Plan: id, Digest: "d", Attempt: uuid.New(), Where: "laptop:/tmp/terraform.tfstate"}))
	must.Do(store.Deliver(ctx, txn.Delivery{Plan: id, Made: []txn.Made{{State: state, Address: "t.a", ID: "i-1"}, {State: state, Address: "t.b", ID: "i-2"}}}))

	verify.Equal(t, w.List("id", "tx", "list", "--status", "applying"), []string{id.String()})
	stage.Matches(t, w.Run("stategraph", "tx", "show", id.String()),
		`Where: +laptop:/tmp/terraform.tfstate`, `Last heard: +\d`, `Scope: +t.a, t.b\nContext: +var.v`, `Made but never recorded: +t.a \[id=i-1\]`)
	address := `"` + w.url + `/api/v1/states/app/backend"`
	w.Write("main.tf", "terraform {\nbackend \"http\" {\naddress = "+address+"\nlock_address = "+address+"\nunlock_address = "+address+"\n}\n}\n")
	for _, engine := range engines {
		w.Run(engine, "init", "-reconfigure", "-lock=false")
		w.fails(id.String(), engine, "plan")
	}

	_, notes := w.Exits(0, "stategraph", "tx", "abort", id.String())
	stage.Matches(t, notes, "made but never recorded: 2")
	file := string(tf.File(1, nil, tf.Resource("t.a", tf.Instance(tf.Object{"id": "i-1"}))))
	w.Write("other.tfstate", file)
	w.Write("cut.tfstate", file[:20])
	w.Write("left.tfstate", "\ufeff"+strings.Replace(file, `"test"`, `"`+txn.Lineage(id, state)+`"`, 1))
	w.fails("write it as", "stategraph", "tx", "deliver", id.String())
	w.fails("cut.tfstate was not delivered: the state is truncated", "stategraph", "tx", "deliver", id.String(), "cut.tfstate")
	w.fails("not from the transaction", "stategraph", "tx", "deliver", id.String(), "other.tfstate")
	said, notes := w.Exits(0, "stategraph", "tx", "deliver", id.String(), "left.tfstate")
	stage.Matches(t, said+notes, "1 added", "made but never recorded: 1")
	verify.Equal(t, w.List("address", "query", "TABLE instances"), []string{"t.a"})
}
