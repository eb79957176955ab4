package local

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"stategraph/internal/joint"
	"stategraph/internal/planfile"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/internal/scoped"
)

// Member is one of several root modules that are planned together.
type Member struct {
	Root
	// Label is its directory as the person named it.
	Label string
}

// OpenMember reads a directory that is named from another.
func OpenMember(from, label, workspace string) (Member, error) {
	dir := filepath.Clean(label)
	m := Member{Label: dir}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(from, dir)
	}
	var err error
	switch m.Root, err = OpenRoot(dir, workspace); {
	case errors.Is(err, errNoDirectory):
		return m, fmt.Errorf("%w %s", errNoDirectory, m.Label)
	case errors.Is(err, ErrNoState):
		return m, fmt.Errorf("%s: %w: run `stategraph import tf --name NAME FILE` or `stategraph states create --name NAME` there first", m.Label, err)
	default:
		return m, m.blame(err)
	}
}

func (m Member) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", m.Label, err)
}

// member is one that has been read.
type member struct {
	Member
	name string
	cfg  *source.Config
}

// PlanTogether makes one plan of several root modules. The engine runs in the first.
func (s *Session) PlanTogether(ctx context.Context, members []Member, req Request) (_ *planfile.Plan, err error) {
	var dirs []string
	for _, m := range members {
		if n := slices.Index(dirs, m.Dir); n >= 0 {
			return nil, fmt.Errorf("%s and %s are the same directory: name it once", members[n].Label, m.Label)
		}
		dirs = append(dirs, m.Dir)
		s.reportLeftovers(ctx, m.Root)
	}
	in := inputs{Root: members[0].Root, variables: req.Variables, environ: s.Environ}
	for n, name := range joint.Names(dirs) {
		in.members = append(in.members, member{Member: members[n], name: name})
	}
	// One that is OpenTofu's decides for all.
	decider := max(0, slices.IndexFunc(members, func(m Member) bool { return m.isTofus() }))
	if in.engine, err = s.chooseEngine(members[decider].Root); err != nil {
		return nil, err
	}
	cfg, err := s.loadAll(in)
	if err != nil {
		return nil, err
	}
	for _, arg := range req.Variables {
		declares := func(m member) bool { return m.cfg.Nodes[scope.Variable.Address(assigned(arg, varFlag))].Hash != "" }
		if name := assigned(arg, varFlag); name != "" && !slices.ContainsFunc(in.members, declares) {
			return nil, fmt.Errorf("--var gives a value to %q, which none of the directories declares: mend its name, or leave it out", name)
		}
	}
	plan, _, err := s.runPlan(ctx, in, cfg, req)
	return plan, err
}

// loadAll reads the members, if there are any, and returns the configuration of the root that the engine runs in.
func (s *Session) loadAll(in inputs) (_ *source.Config, err error) {
	if in.members == nil {
		return s.load(in)
	}
	for n, m := range in.members {
		if in.members[n].cfg, err = s.load(in.of(m)); err != nil {
			return nil, m.blame(err)
		}
	}
	return in.members[0].cfg, nil
}

// of returns what a member would be read with alone.
func (in inputs) of(m member) inputs {
	in.Root, in.members = m.Root, nil
	return in
}

// roots describes the members to the engine.
func (in inputs) roots() (roots []scoped.Root) {
	for _, m := range in.members {
		dir, _ := filepath.Rel(in.Dir, m.Dir) // Both are absolute, and the copy mirrors them.
		roots = append(roots, scoped.Root{
			Name: m.name, Label: m.Label, Dir: dir, Checkout: m.Dir, Workspace: m.Workspace, State: m.state(),
		})
	}
	return roots
}

// describeMembers takes the engine's report on each.
func (in inputs) describeMembers(reports []scoped.Report) (described []planfile.Member) {
	for n, m := range in.members {
		described = append(described, planfile.Member{
			Name: m.name, Label: m.Label, Scope: reports[n].Scope, Warnings: reports[n].Warnings,
			Root: describe(in.of(m), m.cfg, reports[n].Scope.Slice.Addresses()),
		})
	}
	return described
}

// ApplyTogether applies a saved plan of several root modules, whose directories it names from another.
func (s *Session) ApplyTogether(ctx context.Context, from string, plan *planfile.Plan) error {
	var (
		all     inputs
		members []member
		environ []string
	)
	for n, saved := range plan.Members {
		m, err := OpenMember(from, saved.Label, saved.Root.Workspace)
		if err == nil && m.Group != saved.Root.Group {
			err = m.blame(errors.New("it is tied to another state than the one that was planned"))
		}
		if err != nil {
			return fmt.Errorf("%w. Apply a plan of several states in the directory that it was made in", err)
		}
		s.reportLeftovers(ctx, m.Root)
		alone := planfile.Plan{Root: saved.Root, Engine: plan.Engine}
		in, cfg, err := s.reread(m.Root, &alone, saved.Root.Args)
		if err != nil {
			return m.blame(err)
		} else if n == 0 {
			all = in
		}
		members, environ = append(members, member{m, saved.Name, cfg}), append(environ, saved.Root.Environ...)
	}
	all.members, all.variables = members, nil
	all.environ = replaceVariables(s.Environ, environ, isVariable)
	return s.applySaved(ctx, all, members[0].cfg, plan)
}
