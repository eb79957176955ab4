package statepages

import (
	"strings"
	"testing"

	"stategraph/internal/graph"
	"stategraph/internal/testkit/verify"
)

func TestDiffLines(t *testing.T) {
	long := strings.Repeat("é", 3000)
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"nested":                  {`{"a":{"b":[{"c":1,"d":2}]}}`, `{"a":{"b":[{"c":1,"d":3}]}}`, []string{"a.b[0].d -2 +3"}},
		"an awkward key":          {`{"tags":{}}`, `{"tags":{"a/b.c":"x"}}`, []string{`tags["a/b.c"] +x`}},
		"an item in the middle":   {`{"l":["a","c","d"]}`, `{"l":["a","b","c","d"]}`, []string{"l[1] +b"}},
		"unset ones are left out": {`{}`, `{"a":null,"b":"","c":[],"d":0}`, []string{"d +0"}},
		"emptied":                 {`{"a":"x"}`, `{"a":""}`, []string{`a -x +""`}},
		"another kind":            {`{"a":[1]}`, `{"a":"one"}`, []string{"a -[1] +one"}},
		"a document":              {`{"p":"{\"e\":\"Allow\",\"v\":1}"}`, `{"p":"{\"e\":\"Deny\",\"v\":1}"}`, []string{"p.e -Allow +Deny"}},
		"a document's layout":     {`{"p":"{\"v\":1}"}`, `{"p":"{ \"v\":1}"}`, []string{`p -{"v":1} +{ "v":1}`}},
		"no fixed type":           {`{"i":{"type":"string","value":"a"}}`, `{"i":{"type":["list","string"],"value":["b"]}}`, []string{`i -a +["b"]`}},
		"a type that is a value":  {`{}`, `{"r":{"type":"A","value":"x"}}`, []string{"r.type +A", "r.value +x"}},
		"masked in hindsight":     {`{"k":"(sensitive)"}`, `{"k":"(sensitive)"}`, []string{"k -(sensitive) +(sensitive)"}},
		"a number as text":        {`{"n":80}`, `{"n":"80"}`, []string{`n -80 +"80"`}},
		"a last line break":       {`{"t":"a\n"}`, `{"t":"a"}`, []string{`t -"a\n" +"a"`}},
		"other line ends":         {`{"t":"a\r\nb"}`, `{"t":"a\nb"}`, []string{`t -"a\r\nb" +"a\nb"`}},
		"a big number":            {`{"n":12345678901234567890}`, `{"n":12345678901234567891}`, []string{"n -12345678901234567890 +12345678901234567891"}},
		"the end of a long text":  {`{"t":"` + long + `a"}`, `{"t":"` + long + `b"}`, []string{"t -…" + long[:leadIn] + "a +…" + long[:leadIn] + "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, l := range diffOf(graph.Diff{Before: []byte(c.before), After: []byte(c.after)}).Lines {
				text := l.Path
				if l.Before != nil {
					text += " -" + l.Before.Text
				}
				if l.After != nil {
					text += " +" + l.After.Text
				}
				got = append(got, text)
			}
			verify.Equal(t, got, c.want)
		})
	}
}
