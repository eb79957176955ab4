package source

import (
	"sync"
	"sync/atomic"
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestLoadsThatRunAtOnceParseATextOnce(t *testing.T) {
	const loads = 8
	var (
		cache          Cache
		parses         atomic.Int64
		begun, running sync.WaitGroup
		key, want      = digestOf([]byte("locals {}")), &parsed{valid: true}
	)
	begun.Add(loads)
	for range loads {
		running.Go(func() {
			begun.Done()
			got := cache.getOrParse(key, func() *parsed {
				parses.Add(1)
				begun.Wait()
				return want
			})
			if got != want {
				t.Errorf("a load got %v, and not what was parsed", got)
			}
		})
	}
	running.Wait()
	verify.Equal(t, parses.Load(), 1)

	cache.recent = nil
	if cache.getOrParse(key, func() *parsed { return &parsed{} }) == want {
		t.Error("a parse that has ended is still held as pending")
	}
}
