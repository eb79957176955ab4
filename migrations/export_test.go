package migrations

// Files and ApplyFiles let a test play a later release.
var (
	Files      = files
	ApplyFiles = apply
)
