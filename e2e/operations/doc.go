// Package operations plays an operator who watches, stops and upgrades the built binary. Its tests need the system tag.
package operations
