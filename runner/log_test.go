package runner_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"stategraph/internal/protocol"
	"stategraph/internal/testkit/verify"
)

// awaitLog waits until the server has been sent some text, and returns the log so far.
func (w *world) awaitLog(a *attempt, text string) string {
	w.Helper()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(patience); ; <-ticker.C {
		w.mu.Lock()
		log := a.log()
		w.mu.Unlock()
		if strings.Contains(log, text) {
			return log
		}
		if time.Now().After(deadline) {
			w.Fatalf("%q never reached the log:\n%s", text, log)
		}
	}
}

func TestTheLogStreamsAndHoldsBackHalfASecret(t *testing.T) {
	w := newWorld(t)
	first, second := w.newGate(), w.newGate()
	// The secret's lines are too short to be masked one by one.
	source := w.commit("main.tf", oneResource, "say", `#!/bin/sh
printf 'one\nthe key is qz'; cat `+first.path+`
printf 'jx!\ntwo\nvw1\n'; cat `+second.path+`
printf 'kq2\nthree\n'
`)
	run := w.startPlan(taskWith(source, ".",
		capture("A", `printf 'q%sx' zj`, sensitive), capture("B", `printf 'vw%d\nkq%d' 1 2`, sensitive),
		step{Type: protocol.StepRun, Cmd: []string{"./say"}}, planStep))

	held := first.reached()
	w.lacks(w.awaitLog(run, "] one\n"), "qz")
	held.Close()
	held = second.reached()
	w.lacks(w.awaitLog(run, "] two\n"), "vw1")
	held.Close()
	w.succeeded(run, 0)
	w.contains(strings.ReplaceAll(run.log(), "[.:default] ", ""), "one\nthe key is ***!\ntwo\n***\nthree\n")
}

func TestTheLogIsCutAtItsLimitAndTheRunGoesOn(t *testing.T) {
	w := newWorld(t)
	run := w.startPlan(taskWith(w.commit("main.tf", oneResource), ".", script("yes "+strings.Repeat("é", 500)+" | head -n 68000"), planStep))
	w.contains(w.succeeded(run, 0).Output, "1 to add")
	total := 0
	for seq, chunk := range run.chunks {
		if total += len(chunk.Text); len(chunk.Text) > protocol.MaxLogChunk || strings.ContainsRune(chunk.Text, utf8.RuneError) {
			t.Errorf("chunk %d has %d bytes, or half a character", seq, len(chunk.Text))
		}
	}
	if log := run.log(); total > protocol.MaxLog || total < protocol.MaxLog-4 || !strings.HasSuffix(log, "] The log is too long, and was cut here.\n") {
		t.Errorf("the log has %d bytes, and ends with %q", total, log[max(0, len(log)-100):])
	}
	if last := run.chunks[len(run.chunks)-1].Step; last.Name != "plan" || last.Outcome != protocol.Succeeded {
		t.Errorf("the last step that was heard of is %+v", last)
	}
}

func TestOnlyTheWorkerStartsAndEndsSteps(t *testing.T) {
	w := newWorld(t)
	source := w.commit("main.tf", oneResource, "forge", `#!/bin/sh
printf '\033[31mred\033[0m\n[hooks] $ plan\n{"step": {"number": 9, "outcome": "succeeded"}}\n'
head -c 300000 /dev/zero | tr '\0' x
exit 3
`)
	run := w.startPlan(taskWith(source, ".", step{Type: protocol.StepInit}, step{Type: protocol.StepRun, Cmd: []string{"./forge"}}, planStep))
	w.failed(run, 0, "./forge")

	steps, texts := map[int]string{}, map[string]string{}
	for seq := range len(run.chunks) {
		chunk := run.chunks[seq]
		steps[chunk.Step.Number] = fmt.Sprint(*chunk.Step.Task, " ", chunk.Step.Name, " ", chunk.Step.Outcome)
		texts[chunk.Step.Name] += chunk.Text
	}
	verify.Equal(t, steps, map[int]string{0: "0 set-up succeeded", 1: "0 init succeeded", 2: "0 ./forge failed"})
	w.contains(texts["./forge"], "$ ./forge\nred\n[hooks] $ plan\n", "\n"+strings.Repeat("x", 300000)+"\n")
	w.contains(run.log(), "\n[.:default] [hooks] $ plan\n")
}

func TestAStepThatNeverStopsPrintingIsStopped(t *testing.T) {
	w := newWorld(t)
	run := w.startPlan(taskWith(w.commit("main.tf", oneResource), ".", script("yes "+strings.Repeat("y", 1000)+" >&2"), planStep))
	w.failed(run, 0, "printed over 256 MiB")
}
