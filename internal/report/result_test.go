package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

const logURL = "https://stategraph.example.com/log"

func writer(limit int) report.Writer {
	return report.Writer{Limit: limit, LogURL: func(uuid.UUID) string { return logURL }}
}

func task(dir, workspace string, result protocol.Result) run.Task {
	return run.Task{Spec: protocol.Task{Op: protocol.OpPlan, Dir: dir, Workspace: workspace}, Result: &result, HasPlan: true}
}

func planned(changes protocol.Changes, output string) protocol.Result {
	return protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Changes: changes, Output: output}
}

func planOf(tasks ...run.Task) *run.Run {
	const head, dest = "1a2b3c4d5e6f", "9f8e7d6c5b4a"
	return &run.Run{
		ID: uuid.UUID{1}, Kind: protocol.Plan, State: run.Finished, StartTick: 1, Tasks: tasks,
		Head: head, DestBranch: "main", Snapshot: vcs.Snapshot{Commit: "merged", Head: head, Dest: dest},
	}
}

// applyOf consumes a plan. A task that is given no result has none yet.
func applyOf(plan *run.Run, results ...protocol.Result) *run.Run {
	apply := *plan
	apply.ID, apply.Kind, apply.Tasks, apply.CommentID, apply.RequestedBy = uuid.UUID{2}, protocol.Apply, nil, 7, "developer"
	for i := range plan.Tasks {
		t := run.Task{Spec: plan.Tasks[i].Spec, Applies: &run.Position{Run: plan.ID, Task: i}}
		if t.Spec.Op = protocol.OpApply; i < len(results) {
			t.Result = &results[i]
		}
		apply.Tasks, plan.Tasks[i].HasPlan = append(apply.Tasks, t), false
	}
	return &apply
}

// outlook is that of an open pull request that changes the dirspaces of its first run.
func outlook(history ...*run.Run) report.Outlook {
	first := history[0]
	c := &change.Change{Config: config.Default(), Since: map[string]change.Triggers{first.Snapshot.Commit: nil}}
	for i := range first.Tasks {
		c.Dirspaces = append(c.Dirspaces, &change.Dirspace{Dirspace: &dirspace.Dirspace{Key: first.Tasks[i].Key()}})
	}
	board := progress.Assess(progress.Facts{Pull: pull.Record{Head: first.Head, DestBranch: first.DestBranch}, Change: c, History: history})
	return report.Outlook{State: vcs.Open, Change: c, Board: board, History: history, Holding: len(history) > 1}
}

const destructivePlan = `  # terraform_data.cache will be destroyed
  - resource "terraform_data" "cache" {
      - id = "4f1c" -> null
    }

  # terraform_data.db["eu"] must be replaced
-/+ resource "terraform_data" "db" {
      ~ id               = "77ab" -> (known after apply)
      ~ triggers_replace = "15" -> "16"
    }

Plan: 1 to add, 0 to change, 2 to destroy.
`

const additivePlan = `  # terraform_data.web will be created
  + resource "terraform_data" "web" {
      + id = (known after apply)
    }

Plan: 1 to add, 0 to change, 0 to destroy.
`

const heredocPlan = `  # terraform_data.values will be updated in-place
  ~ resource "terraform_data" "values" {
      ~ input  = <<-EOT
            hosts:
            - kept.example.com
          - - old.example.com
          + - new.example.com
            ports:
              - 443
        EOT
      - output = <<-EOT
            - first
            + second
        EOT -> null
      ~ id     = "4f1c" -> (known after apply)
    }

Plan: 0 to add, 1 to change, 0 to destroy.
`

func TestResult(t *testing.T) {
	destructive := task("db", "prod", planned(protocol.Changes{
		Destroy: []string{"terraform_data.cache"}, Replace: []string{`terraform_data.db["eu"]`},
	}, destructivePlan))
	additive := task("web", "default", planned(protocol.Changes{Add: 1}, additivePlan))
	applied := protocol.Result{Outcome: protocol.Succeeded, Output: "Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\n"}
	failed := protocol.Result{
		Outcome: protocol.Failed, Error: "`tofu` exited with status 1.",
		Output: "Error: Unsupported argument\n\n  on main.tf line 2:\n   2:   inptu = \"a\"\n",
	}
	reaching := func(dir string, radius protocol.Radius, replaced ...string) run.Task {
		result := planned(protocol.Changes{Replace: replaced}, "")
		result.Radius = &radius
		return task(dir, "default", result)
	}
	nearest := []protocol.Dependent{{Address: "aws_route.out"}, {Dir: "app", Workspace: "prod", Address: "aws_instance.web[0]"}}
	radii := planOf(
		reaching("net", protocol.Radius{State: "acme/infra//net", Instances: 14, States: 3, Nearest: nearest}, `aws_subnet.this["it's"]`),
		reaching("dns", protocol.Radius{State: "dns", Instances: 1, States: 1, Nearest: nearest[:1]}, "aws_route53_zone.main"),
		reaching("keys", protocol.Radius{State: "acme/infra//keys", Instances: 2, States: 1}, "aws_kms_key.a", "aws_kms_key.b"),
	)
	thenApplied := func(state run.State, results ...protocol.Result) []*run.Run {
		plan := planOf(additive, destructive)
		apply := applyOf(plan, results...)
		apply.State, apply.Worker = state, "worker-1"
		return []*run.Run{plan, apply}
	}
	lostSlice := thenApplied(run.Lost, applied)
	lostSlice[1].Tasks[1].Spec.Engine.Name = "stategraph"

	for name, history := range map[string][]*run.Run{
		"plan":         {planOf(destructive, additive, task("dns", "default", protocol.Result{Outcome: protocol.Succeeded}))},
		"plan-failed":  {planOf(task("db", "default", failed), additive)},
		"plan-heredoc": {planOf(task("chart", "default", planned(protocol.Changes{Change: 1}, heredocPlan)))},
		"plan-radius":  {radii},
		"apply":        thenApplied(run.Finished, applied, applied),
		"apply-failed": thenApplied(run.Finished, applied, failed),
		"apply-lost":   thenApplied(run.Lost, applied),
		"slice-lost":   lostSlice,
	} {
		t.Run(name, func(t *testing.T) {
			got, file := writer(65536).Result(history[len(history)-1], outlook(history...))[0], filepath.Join("testdata", name+".md")
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("%s differs; if that is meant, run with -update (-want +got):\n%s", file, diff)
			}
		})
	}
}
