package demo

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseRequest(t *testing.T) {
	for line, want := range map[string]request{
		" \t":                       {},
		"stategraph apply dir:app":  {verb: doComment, text: "stategraph apply dir:app"},
		"\ufeffstategraph plan\r":   {verb: doComment, text: "stategraph plan"},
		"see a/b, and then /merge?": {verb: doComment, text: "see a/b, and then /merge?"},
		"  /QUIT ":                  {verb: doQuit},
		"/switch 2":                 {verb: doSwitch, pull: 2},
		"/switch #2":                {verb: doSwitch, pull: 2},
		"/open":                     {verb: doOpen},
		"/push\tnetwork":            {verb: doPush, root: "network"},
	} {
		if got, err := parseRequest(line); err != nil || got != want {
			t.Errorf("parseRequest(%q) = %+v, %v; want %+v", line, got, err, want)
		}
	}
}

func TestParseRequestSaysWhatIsWrong(t *testing.T) {
	for line, want := range map[string]string{
		"/":                            "there is no command /;",
		"/comment":                     "/help lists them",
		"/apply dir:app":               "type stategraph apply dir:app",
		"/switch":                      "usage: /switch N",
		"/switch 0":                    "usage: /switch N",
		"/switch two":                  "usage: /switch N",
		"/merge 2":                     "usage: /merge",
		"/open app network":            "usage: /open [ROOT]",
		"/open database":               "the roots are app, network, services",
		strings.Repeat("x", maxLine+1): "longer than 64 KiB",
	} {
		if _, err := parseRequest(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parseRequest(%.40q) failed with %v; want %q", line, err, want)
		}
	}
}

func TestReadLines(t *testing.T) {
	var got []string
	for line := range readLines(t.Context(), strings.NewReader("a\r\n\n"+strings.Repeat("x", 4*maxLine)+"\nno line feed")) {
		if len(line) > maxLine && len(line) < 2*maxLine {
			line = "cut"
		}
		got = append(got, line)
	}
	if diff := cmp.Diff([]string{"a", "", "cut", "no line feed"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
