//go:build system

package pitfalls

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// threeThenSlow makes three resources in turn, and then waits at the gate "slow" with a fourth.
var threeThenSlow = block("a") + block("b", "input = terraform_data.a.id") + block("c", "input = terraform_data.b.id") +
	block("slow", "input = terraform_data.c.id", stage.Gate("slow"))

var (
	three = []string{"a", "b", "c"}
	four  = []string{"a", "b", "c", "slow"}
)

// gatedStock is a stock copy with gates of its own.
func (r *root) gatedStock() stock {
	s := r.stock()
	s.Home = r.T.TempDir()
	s.Shell = s.With("GATES=" + s.Home)
	return s
}

// beginApply returns once the engine is at the gate "slow".
func (r *root) beginApply() (*stage.Running, stage.Held) {
	r.T.Helper()
	apply := r.Start("stategraph", "apply", "--auto-approve")
	return apply, r.Reach("slow")
}

// accountsFor ends the test unless each of three that was made is in the state, or is shown to an operator as missing.
func (r *root) accountsFor(transaction string) {
	r.T.Helper()
	shown, rows := r.SG("tx", "show", transaction), r.stored().rows
	for _, name := range three {
		if _, kept := rows[name]; !kept {
			stage.Matches(r.T, shown, `Made but never recorded: +terraform_data\.`+name+` \[id=`)
		}
	}
}

func TestWhatAKilledEngineMadeIsKeptOrReported(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, threeThenSlow)
		// A long interval keeps a slow machine from saving by chance.
		r = r.with("TF_STATE_PERSIST_INTERVAL=3600")
		kept := map[string][]string{"tofu": nil, "terraform": three}[engine]

		s := r.gatedStock()
		alone := s.start("apply", "-auto-approve")
		s.Reach("slow")
		alone.Signal(syscall.SIGKILL)
		alone.Exits(-1)
		verify.Equal(t, s.stored().objects(), kept)

		apply, held := r.beginApply()
		must.Do(syscall.Kill(held.PID, syscall.SIGKILL))
		apply.Exits(1)
		verify.Equal(t, r.stored().objects(), kept)
		r.accountsFor(r.transaction("failed"))

		r.Open("slow")
		r.Apply()
		r.settled()
	})
}

func TestALostMachineKeepsItsLocksAndItsLog(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, threeThenSlow)
		other := r.branch()
		apply, held := r.beginApply()
		dead := r.transaction("applying")
		r.Until("the server has heard of c", func() bool {
			_, kept := r.stored().rows["c"]
			return kept || strings.Contains(r.SG("tx", "show", dead), "terraform_data.c [id=")
		})
		apply.Signal(syscall.SIGKILL)
		apply.Exits(-1)
		must.Do(syscall.Kill(held.PID, syscall.SIGKILL))

		r.accountsFor(dead)
		other.Refuses(dead, "apply", "--auto-approve")
		other.SG("tx", "abort", dead)
		other.Open("slow")
		other.Apply()
		other.settled()
	})
}

func TestAnInterruptedApplyKeepsEverything(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		t.Parallel()
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
			t.Run(signal.String(), func(t *testing.T) {
				r := newRoot(t, engine, threeThenSlow)
				apply, _ := r.beginApply()
				apply.Signal(signal)
				apply.Exits(1)
				verify.Equal(t, r.stored().objects(), []string{"a", "b", "c", "slow tainted"})

				r.Open("slow")
				r.plan().does("replace slow").apply()
				r.settled()
			})
		}
	})
}

func TestAnEngineThatCrashesOnItsSaveIntervalLeavesNoLock(t *testing.T) {
	r := newRoot(t, "tofu", block("a"))
	p, eager := r.plan(), r.with("TF_STATE_PERSIST_INTERVAL=1")

	_, said := eager.stock().start("apply", "-auto-approve").Exits(11)
	stage.Matches(t, said, "Can't use value lower than 20")

	eager.Exits(1, "stategraph", "apply", p.file)
	r.plan().does("create a").apply()
}

func TestClosedOutputDoesNotStopAnApply(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, threeThenSlow).with("TF_STATE_PERSIST_INTERVAL=3600")
		unread := func(sh *stage.Shell, program string) *stage.Running {
			reader, writer, err := os.Pipe()
			must.Do(err)
			defer writer.Close()
			apply := sh.StartTo(writer, program, "apply", "-auto-approve")
			sh.Reach("slow")
			must.Do(reader.Close())
			sh.Open("slow")
			return apply
		}

		s := r.gatedStock()
		unread(s.Shell, engine).Exits(-1)
		if engine == "tofu" { // Terraform may be in the middle of a write.
			verify.Equal(t, s.stored().objects(), nil)
		}

		unread(r.Shell, "stategraph").Exits(0)
		verify.Equal(t, r.stored().objects(), four)
		r.settled()
	})
}
