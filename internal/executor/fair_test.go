package executor

import (
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/placement"
	"stategraph/internal/run"
	"stategraph/internal/testkit/verify"
)

// demand reads "ax1" as run 1 of the repository x of the tenant a. The repository z uses the pool "small".
func demand(name string) run.Demand {
	d := run.Demand{Run: uuid.NewMD5(uuid.Nil, []byte(name)), Tenant: name[:1], Repository: uuid.NewMD5(uuid.Nil, []byte(name[:2]))}
	if name[1] == 'z' {
		d.Place = placement.Place{Pool: "small"}
	}
	return d
}

func TestChoose(t *testing.T) {
	for name, c := range map[string]struct {
		caps                     Caps
		out, lost, waiting, want string
	}{
		"oldest first":                        {caps: Caps{All: 2}, waiting: "ax1 ax2 ax3", want: "ax1 ax2"},
		"no room":                             {caps: Caps{All: 2}, out: "ax1 ax2", waiting: "by1"},
		"repositories take turns":             {caps: Caps{All: 4}, waiting: "ax1 ax2 ax3 ax4 ay1 ay2", want: "ax1 ay1 ax2 ay2"},
		"many repositories are one tenant":    {caps: Caps{All: 4}, waiting: "aw1 ax1 ay1 av1 bx1 bx2", want: "aw1 bx1 ax1 bx2"},
		"a newcomer gets the next free place": {caps: Caps{All: 3}, out: "ax1 ax2", waiting: "ax3 ax4 ay1", want: "ay1"},
		"a repository's cap":                  {caps: Caps{All: 9, Repository: 2}, out: "ax1", waiting: "ax2 ax3 ay1", want: "ay1 ax2"},
		"a tenant's cap":                      {caps: Caps{All: 9, Tenant: 1}, waiting: "ax1 ay1 bx1", want: "ax1 bx1"},
		"a pool's cap":                        {caps: Caps{All: 9}, waiting: "az1 az2 ax1", want: "az1 ax1"},
		"another server was quicker":          {caps: Caps{All: 2}, out: "ax1", waiting: "ax1 ax2", want: "ax2"},
		"a lost apply holds no place":         {caps: Caps{All: 1}, lost: "ax1", waiting: "ax2", want: "ax2"},
	} {
		t.Run(name, func(t *testing.T) {
			var (
				out           []run.Ticket
				waiting, want []run.Demand
			)
			for stage, names := range map[run.Stage]string{run.InUse: c.out, run.Stranded: c.lost} {
				for name := range strings.FieldsSeq(names) {
					out = append(out, run.Ticket{Demand: demand(name), Stage: stage})
				}
			}
			for name := range strings.FieldsSeq(c.waiting) {
				waiting = append(waiting, demand(name))
			}
			for name := range strings.FieldsSeq(c.want) {
				want = append(want, demand(name))
			}
			verify.Equal(t, c.caps.choose(waiting, out, func(pool string) int { return map[string]int{"small": 1}[pool] }), want)
		})
	}
}
