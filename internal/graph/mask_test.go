package graph_test

import (
	"testing"

	"stategraph/internal/graph"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

func TestClaimingAStatesLocationUnmasksNothing(t *testing.T) {
	w := newWorld(t)
	w.put("app", consumer("s3", tf.Object{"bucket": "b", "key": "net"}))
	claimed := graph.Origin{Location: tfstate.Backend{Type: "s3", Config: []byte(`{"bucket":"b","key":"net"}`)}.Locate("")}
	must.Get(w.send("scratch", tf.File(1, tf.Object{"key": tf.Output("harmless", false)}, tf.Node("t.vpc")), "", claimed))
	verify.Equal(t, len(w.radius("scratch", "t.vpc")), 2)
	verify.Equal(t, w.seen("private-1234"), 0)
}

func TestAnOutputThatBecomesSensitiveIsMaskedInItsReaders(t *testing.T) {
	w := newWorld(t)
	w.put("net", producer(1, "public-1234"))
	w.put("app", consumer("http", tf.Object{"address": "http://example.com/api/v1/states/" + w.state("net").Group.String() + "/backend"}))
	verify.Equal(t, w.seen("public-1234"), 2)
	must.Do(w.Lock(t.Context(), w.target("net"), applying, w.ann))
	must.Get(w.send("net", tf.File(2, tf.Object{"name": tf.Output("public-1234", true)}), applying.ID, graph.Origin{}))
	verify.Equal(t, w.seen("public-1234"), 0)
}

func TestARotatedSecretStaysMaskedWhileAnythingHoldsIt(t *testing.T) {
	w := newWorld(t)
	write := func(serial int, password, copied string) {
		w.put("app", tf.File(serial, nil, tf.Resource("random_password.p", tf.Instance(tf.Object{"result": password})), tf.Resource("t.db", tf.Instance(tf.Object{"init": copied}))))
	}
	write(1, "first-1234", "login first-1234")
	for serial := 2; serial <= 3; serial++ {
		write(serial, "second-1234", "login first-1234")
		verify.Equal(t, w.seen("first-1234"), 0)
	}
	write(4, "second-1234", "login second-1234")
	write(5, "second-1234", "first-1234 is forgotten")
	verify.Equal(t, w.seen("first-1234"), 1)
}

func TestAnOutputWithASecretsNameIsMaskedThoughUnmarked(t *testing.T) {
	w := newWorld(t)
	w.put("app", tf.File(1, tf.Object{"db_password": tf.Output("x", false)}))
	var value string
	must.Do(w.Pool.QueryRow(t.Context(), `SELECT value #>> '{}' FROM outputs WHERE shown IS NULL`).Scan(&value))
	verify.Equal(t, value, tfstate.Placeholder)
}
