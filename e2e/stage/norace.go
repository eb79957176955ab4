//go:build !race

package stage

// Every package of tests links the binary anew, and debug information would double that time.
var buildFlags = []string{"-ldflags=-s -w"}
