package e2e

import "testing"

// TestInterventions plays what members do through the API, which the console's forms share.
func TestInterventions(t *testing.T) { playAll(t, "interventions") }
