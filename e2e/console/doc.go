// Package console tests the web console in headless Chromium, against the built binary, PostgreSQL, OpenTofu and the
// sandbox forge. The tests need the build tag system.
package console
