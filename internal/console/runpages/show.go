package runpages

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/page"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/workers"
)

var runPage = console.NewView[detail](files, "run.html", "parts.html")

// detail is a run's page.
type detail struct {
	run.Particulars
	// Wait and Workers, which counts the living ones of its pool, are set while it is queued.
	Wait    run.Wait
	Workers int
	// Jobs is true if its pool has Kubernetes Jobs in place of workers.
	Jobs bool
	// Tally counts all dirspaces by their status.
	Tally []count
	// Dirspaces is one page of them.
	Dirspaces page.Page[dirspace]
	Sorted    bool
	// Steps are those that belong to no dirspace.
	Steps []step
}

func (p Pages) inspect(ctx context.Context, c *console.Call) (run.Particulars, error) {
	id, err := c.ID("run")
	if err != nil {
		return run.Particulars{}, err
	}
	r, err := run.Inspect(ctx, p.Pool, c.Tenant(), id)
	return r, hidden(err)
}

func (p Pages) show(ctx context.Context, c *console.Call) (err error) {
	var d detail
	if d.Particulars, err = p.inspect(ctx, c); err != nil {
		return err
	}
	if d.State == run.Queued {
		d.Jobs = p.Bindings.HasJobs(cmp.Or(d.Place.Pool, p.Bindings.DefaultPool(c.Grant.Tenant.Name)))
		if d.Wait, err = run.WaitOf(ctx, p.Pool, d.Overview); err != nil {
			return err
		}
		if d.Workers, err = workers.Alive(ctx, p.Pool, c.Tenant(), d.Place.Pool); err != nil {
			return err
		}
	}
	works, err := run.Works(ctx, p.Pool, d.Overview, previewAddresses)
	if err != nil {
		return err
	}
	if err := d.arrange(works, c.Page()); err != nil {
		return err
	}
	steps, err := run.Steps(ctx, p.Pool, d.Overview, d.positions(func(dirspace) bool { return true }))
	if err != nil {
		return err
	}
	plans, err := run.PlanTexts(ctx, p.Pool, d.Overview, d.positions(func(s dirspace) bool { return s.Open && s.HasPlan() }), previewLength)
	if err != nil {
		return err
	}
	d.fill(steps, plans)
	return runPage.Show(c, d)
}

// arrange chooses the dirspaces on a page, and those of them that start unfolded.
func (d *detail) arrange(works []run.Work, p page.Request) (err error) {
	all := make([]dirspace, len(works))
	for i, w := range works {
		all[i] = dirspace{Work: w, Status: statusOf(w, d.Status)}
	}
	d.Tally = tally(all)
	// Those of one page keep their order, so that nothing moves under the reader.
	if d.Sorted = len(all) > p.Size; d.Sorted {
		slices.SortStableFunc(all, byUrgency)
	}
	if d.Dirspaces, err = page.Slice(p, all); err != nil {
		return err
	}
	unfold(d.Dirspaces.Items)
	return nil
}

func (d *detail) positions(keep func(dirspace) bool) (positions []int) {
	for _, s := range d.Dirspaces.Items {
		if keep(s) {
			positions = append(positions, s.Position)
		}
	}
	return positions
}

// fill hands out the steps, and the starts of the plans.
func (d *detail) fill(steps []run.Step, plans map[int]string) {
	byTask := map[int][]step{}
	for _, s := range steps {
		if shown := newStep(s, d.Status); s.Task == nil {
			d.Steps = append(d.Steps, shown)
		} else {
			byTask[*s.Task] = append(byTask[*s.Task], shown)
		}
	}
	for i := range d.Dirspaces.Items {
		s := &d.Dirspaces.Items[i]
		s.Steps = byTask[s.Position]
		s.Plan, s.PlanGoesOn = preview(plans[s.Position])
	}
}

// Row is the run as the list has it.
func (d detail) Row() row { return row{d.Digest} }

// Live reports whether the page can still change. A lost apply's worker may come back.
func (d detail) Live() bool { return d.State.Active() || d.State == run.Lost }

// Waited is how long the run was queued, or has been.
func (d detail) Waited() string {
	if d.State == run.Queued {
		return between(d.CreatedAt, nil)
	}
	return between(d.CreatedAt, cmp.Or(d.StartedAt, d.EndedAt))
}

// Cancellable reports whether there is something to stop, and a route that stops it. Drift's builds have none.
func (d detail) Cancellable() bool {
	return d.State.Active() && !d.Cancelled && (d.Pull != 0 || d.DriftID != 0)
}

// ToCancel is what cancelling takes.
func (d detail) ToCancel() auth.Capability {
	if d.Kind == protocol.Apply {
		return auth.Apply
	}
	return auth.Plan
}

// Replannable reports whether the run's dirspaces can be planned again from its page.
func (d detail) Replannable() bool { return d.Pull != 0 && d.Kind != protocol.Build && !d.Live() }

var reasons = map[run.Route]string{
	run.ByPlan:        "Asked to plan",
	run.ByReplan:      "Asked to plan again",
	run.ByApply:       "Asked to apply",
	run.ByForce:       "Forced, past the apply requirements",
	run.ByAutoapprove: "Asked to apply without a plan",
	run.ByAutoplan:    "Autoplan",
	run.ByRelease:     "A lock was released",
	run.ByAutoapply:   "The pull request was merged",
	run.ByStack:       "The stack applies by itself",
	run.ByDrift:       "A drift check",
}

// Why says how the run came to be.
func (d detail) Why() string {
	if d.Kind == protocol.Build {
		return fmt.Sprintf("The config has a %s", d.Route)
	}
	return cmp.Or(reasons[d.Route], string(d.Route))
}
