// Package data plays an operator who prunes, backs up, restores and re-keys the built binary's database. Its tests
// have the build tag system.
package data
