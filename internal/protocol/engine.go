package protocol

// Engine names the program that plans and applies.
type Engine struct {
	// Name is "terraform", "tofu", "terragrunt", "cdktf", "pulumi", "stategraph" or "custom". Empty means terraform
	// if it is installed, else tofu.
	Name string `json:"name,omitempty"`
	// Version must be the program's version. Empty means any.
	Version string `json:"version,omitempty"`
	// Command is run in place of terraform or tofu.
	Command string `json:"command,omitempty"`
	// TFName and TFVersion are the Name and Version of what terragrunt, cdktf and stategraph drive.
	TFName    string `json:"tf_name,omitempty"`
	TFVersion string `json:"tf_version,omitempty"`
	// Commands are those of a custom engine.
	Commands *Commands `json:"commands,omitempty"`
}

// Commands make up a custom engine. Each is a program and its arguments, or empty.
type Commands struct {
	Init        []string `json:"init,omitempty"`
	Plan        []string `json:"plan,omitempty"`
	Diff        []string `json:"diff,omitempty"`
	Apply       []string `json:"apply,omitempty"`
	UnsafeApply []string `json:"unsafe_apply,omitempty"`
	Outputs     []string `json:"outputs,omitempty"`
}
