package tfstate_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

// masked returns the masked attributes of each instance of a state, with * for the placeholder.
func masked(data []byte, hints tfstate.Hints) (copies []string) {
	f := must.Get(tfstate.Parse(data))
	m := tfstate.NewMasker(f, hints)
	for _, r := range f.Resources {
		for k := range r.Instances {
			copies = append(copies, strings.ReplaceAll(string(m.Attributes(&r, &r.Instances[k])), `"`+tfstate.Placeholder+`"`, "*"))
		}
	}
	return copies
}

func marked(attributes string, paths ...string) tf.Object {
	marks := [][]tf.Object{}
	for _, path := range paths {
		var steps []tf.Object
		for name := range strings.SplitSeq(path, ".") {
			steps = append(steps, tf.Object{"type": "get_attr", "value": name})
		}
		marks = append(marks, steps)
	}
	return tf.Object{"attributes": json.RawMessage(attributes), "sensitive_attributes": marks}
}

func TestMasking(t *testing.T) {
	for name, c := range map[string]struct {
		resources []tf.Object
		outputs   tf.Object
		want      []string
	}{
		"a mark hides its value, of any type, and nothing beside it": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"a":1,"b":{"c":[true],"d":2},"e":null}`, "a", "b.c", "e", "absent"))},
			want:      []string{`{"a":*,"b":{"c":*,"d":2},"e":null}`},
		},
		"a mark passes a dynamic value's wrapper, and terraform_data copies it": {
			resources: []tf.Object{tf.Resource("terraform_data.b", marked(`{"input":{"value":{"p":1,"q":2},"type":"t"},"output":{"value":{"p":1,"q":2},"type":"t"}}`, "input.p"))},
			want:      []string{`{"input":{"value":{"p":*,"q":2},"type":"t"},"output":{"value":{"p":*,"q":2},"type":"t"}}`},
		},
		"a path that does not fit hides all that it reaches": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"set":["x","y"],"text":"z"}`, "set.x", "text.deeper"))},
			want:      []string{`{"set":*,"text":*}`},
		},
		"a secret is hidden wherever it has flowed": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"dsn":"user=me pass=hunter2","other":["from-output"],"n":"hunter"}`)), tf.Resource("a.c", marked(`{"v":"hunter2"}`, "v"))},
			outputs:   tf.Object{"o": tf.Output("from-output", true)},
			want:      []string{`{"dsn":*,"other":[*],"n":"hunter"}`, `{"v":*}`},
		},
		"what only stood beside a secret stays searchable": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"env":{"A":"vpc-0123abcd","B":"eu-west-1","C":"production","D":"open-sesame","password":"letmein"},"vpc":"vpc-0123abcd","region":"eu-west-1","c":"production","d":"open-sesame","p":"letmein","engine":"postgres"}`, "env"))},
			outputs:   tf.Object{"whole": tf.Output(tf.Object{"engine": "postgres"}, true)},
			want:      []string{`{"env":*,"vpc":"vpc-0123abcd","region":"eu-west-1","c":"production","d":*,"p":*,"engine":"postgres"}`},
		},
		"an old state's unmarked secrets are known by name, type and look": {
			resources: []tf.Object{
				tf.Resource("a.b", marked(`{"master_password":"1234","tokens":["t"],"conn":"postgres://u:p@h/db","pem":"-----BEGIN RSA PRIVATE KEY-----","primaryAccessKey":"k"}`)),
				tf.Resource("random_password.b", marked(`{"result":"r","length":16}`)),
			},
			want: []string{`{"master_password":*,"tokens":[*],"conn":*,"pem":*,"primaryAccessKey":*}`, `{"result":*,"length":16}`},
		},
		"what only describes a secret is shown": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"secret_name":"db","secret":"arn:aws:x","http_tokens":"required","password":"","minimum_password_length":8,"key":"k","url":"https://h:1/a@b"}`))},
			want:      []string{`{"secret_name":"db","secret":"arn:aws:x","http_tokens":"required","password":"","minimum_password_length":8,"key":"k","url":"https://h:1/a@b"}`},
		},
		"a secret is known once it is encoded or hashed": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"v":"Xk9&pQ2<z","json":"{\"p\":\"Xk9\\u0026pQ2\\u003cz\"}","url":"p=Xk9%26pQ2%3Cz",`+
				`"data":"`+base64.StdEncoding.EncodeToString([]byte("echo Xk9&pQ2<z"))+`","sum":"`+fmt.Sprintf("%x", sha256.Sum256([]byte("Xk9&pQ2<z")))+`"}`, "v"))},
			want: []string{`{"v":*,"json":*,"url":*,"data":*,"sum":*}`},
		},
		"a setting that is published as a parameter stays searchable": {
			resources: []tf.Object{
				tf.Resource("aws_ssm_parameter.a", marked(`{"type":"String","value":"production"}`, "value")),
				tf.Resource("aws_ssm_parameter.b", marked(`{"type":"SecureString","value":"vpc-0123abcd"}`, "value")),
				tf.Resource("a.b", marked(`{"v":"super-secret-1","l":["production","vpc-0123abcd","super-secret-1"]}`, "v")),
			},
			want: []string{`{"type":"String","value":*}`, `{"type":"SecureString","value":*}`, `{"v":*,"l":["production","vpc-0123abcd",*]}`},
		},
		"a secret's name holds for what is within it, or beside it": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"secrets":{"db":"x","kms_key_id":"k"},"env":[{"name":"DB_PASSWORD","value":"x"},{"name":"PORT","value":"80"}],`+
				`"containers":"[{\"environment\":[{\"name\":\"API_TOKEN\",\"value\":\"x\"}]}]","policy_json":"{\"Action\":\"secretsmanager:Get\"}"}`))},
			want: []string{`{"secrets":{"db":*,"kms_key_id":"k"},"env":[{"name":"DB_PASSWORD","value":*},{"name":"PORT","value":"80"}],` +
				`"containers":*,"policy_json":"{\"Action\":\"secretsmanager:Get\"}"}`},
		},
		"what PostgreSQL refuses is respelled": {
			resources: []tf.Object{tf.Resource("a.b", marked(`{"a\u0000":"\ud800","big":1e1001,"exact":12345678901234567890.10}`))},
			want:      []string{"{\"a\uFFFD\":\"\uFFFD\",\"big\":\"1e1001\",\"exact\":12345678901234567890.10}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			verify.Equal(t, masked(tf.File(1, c.outputs, c.resources...), tfstate.Hints{}), c.want)
		})
	}
}

func TestHintsAddToTheMarks(t *testing.T) {
	state := tf.File(1, nil, tf.Resource("a.b", marked(`{"block":[{"x":1,"y":2},{"x":3,"y":4}],"text":"has a known one"}`)))
	verify.Equal(t, masked(state, tfstate.Hints{
		Schema: func(*tfstate.Resource) []tfstate.Path { return []tfstate.Path{{"block", tfstate.Any, "x"}} },
		Holds:  func(text string) bool { return strings.Contains(text, "known") },
	}), []string{`{"block":[{"x":*,"y":2},{"x":*,"y":4}],"text":*}`})
}

func TestAnotherStatesOutputsAreSecretUnlessItSaysOtherwise(t *testing.T) {
	state := tf.File(1, nil,
		tf.Reader("data.terraform_remote_state.r", "http", tf.Object{"password": "sgk_x"}, tf.Object{"a": "public-1234", "b": "private-1234", "c": "unknown-1234", "d": "vpc-0123abcd"}),
		tf.Resource("a.b", marked(`{"l":["public-1234","private-1234","unknown-1234","vpc-0123abcd"]}`)))
	verify.Equal(t, masked(state, tfstate.Hints{Remote: func(_ *tfstate.Instance, v tfstate.Value) tfstate.Verdict {
		return map[string]tfstate.Verdict{"a": tfstate.Public, "b": tfstate.Sensitive}[v.Name]
	}}), []string{
		`{"backend":"http","config":{"type":"object","value":{"password":*}},"outputs":{"value":{"a":"public-1234","b":*,"c":*,"d":*}}}`,
		`{"l":["public-1234",*,*,"vpc-0123abcd"]}`,
	})
}

func TestNoMarkedValueIsInACopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := tf.Draw(t, 1)
		redacted := tfstate.Redact(must.Get(tfstate.Parse(data)), tfstate.Hints{})
		if copies := strings.Join(masked(data, tfstate.Hints{}), "\n") + string(redacted); strings.Contains(copies, tf.Secret) || strings.Contains(copies, "cHJpdmF0ZQ") {
			t.Fatalf("a secret of\n%s\nis in\n%s", data, copies)
		}
		if _, err := tfstate.Parse(redacted); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAMirrorKeepsWhereItsRemoteStatesAre(t *testing.T) {
	state := tf.File(1, nil, tf.Resource("a.b", marked(`{"v":"production"}`, "v")),
		tf.Reader("data.terraform_remote_state.r", "s3", tf.Object{"bucket": "b", "key": "production/net", "secret_key": "hunter2"}, nil))
	redacted := tfstate.Redact(must.Get(tfstate.Parse(state)), tfstate.Hints{})
	backend, _ := must.Get(tfstate.Parse(redacted)).Resources[1].Instances[0].Reads()
	verify.Equal(t, string(backend.Config), `{"bucket":"b","key":"production/net","secret_key":"(sensitive)"}`)
}

// Each level can be read as a wrapper or as an object, so the readings of a path could double with each.
func TestMarksInNestedWrappersCostLittle(t *testing.T) {
	const levels = 100
	nested := strings.Repeat(`{"type":"t","value":`, levels) + `"s"` + strings.Repeat("}", levels)
	got := masked(tf.File(1, nil, tf.Resource("a.b", marked(`{"v":`+nested+`}`, "v"+strings.Repeat(".value", 2*levels)))), tfstate.Hints{})
	verify.Equal(t, got, []string{`{"v":` + strings.Replace(nested, `"s"`, "*", 1) + `}`})
}
