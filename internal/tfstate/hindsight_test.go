package tfstate_test

import (
	"testing"

	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
)

func TestHindsightMasksByPlaceAndByValue(t *testing.T) {
	const (
		old   = `{"whole":{"a":1},"list":[1,{"pin":1234,"port":80},3],"copy":"use open-sesame","unset":null,"plain":"text"}`
		later = `{"whole":"(sensitive)","list":[1,{"pin":"(sensitive)"}],"unset":"(sensitive)"}`
		want  = `{"whole":"(sensitive)","list":[1,{"pin":"(sensitive)","port":80},3],"copy":"(sensitive)","unset":null,"plain":"text"}`
	)
	verify.Equal(t, string(tfstate.NewHindsight([]string{"open-sesame"}).Mask([]byte(old), []byte(later))), want)
}
