package cli

import (
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestPeriods(t *testing.T) {
	const refused = "refused"
	for text, want := range map[string]string{
		"90d": "90d", "48h": "2d", "90m": "1h30m0s", "0": "0d", "0d": "0d",
		"": refused, "d": refused, "90": refused, "-1d": refused, "-1h": refused, "1.5d": refused, "1d12h": refused, "999999999d": refused,
	} {
		var p period
		got := refused
		if p.Set(text) == nil {
			got = p.String()
		}
		verify.Equal(t, text+" is "+got, text+" is "+want)
	}
}
