package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"stategraph/internal/drift"
	"stategraph/internal/sandbox"
	"stategraph/internal/vcs"
)

// reviewer is in the team whose approval staging and production need.
const reviewer = "sam"

// playPlatform gives the console what the story lacks. It plays out of sight, on a repository of its own, so that
// its locks are in nobody's way at the prompt.
func (s *session) playPlatform(ctx context.Context) error {
	quiet, err := s.session(platform, &screen{flavour: s.flavour, out: io.Discard, style: s.style})
	if err != nil {
		return err
	}
	quiet.repo.SetRole(reviewer, vcs.RoleWrite)
	s.forge.SetMembership(owner, "sre", reviewer, sandbox.Member)
	for _, sc := range quiet.platformScenes(ctx) {
		if err := quiet.perform(ctx, sc); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) platformScenes(ctx context.Context) []scene {
	return []scene{{
		title: "The platform is planned",
		act:   s.opens(networkTeam, "Bring up the shop in eu-west-1", "settings.json"),
		pull:  1, apply: vcs.StatusPending,
	}, {
		title: "Its network is applied",
		act:   s.applies(networkTeam, 1),
		pull:  1, says: []string{"Apply succeeded"}, apply: vcs.StatusPending,
	}, {
		title: "Staging is applied",
		act: func() error {
			return errors.Join(s.pulls[0].Review(reviewer, sandbox.Approve), s.applies(appTeam, 1)())
		},
		pull: 1, says: []string{"Apply succeeded"}, apply: vcs.StatusPending,
	}, {
		title: "Production is applied",
		act:   s.applies(reviewer, 1),
		pull:  1, says: []string{"Apply succeeded"}, apply: vcs.StatusSuccess,
	}, {
		title: "The platform is merged",
		act:   s.merges(networkTeam, 1),
		pull:  1, apply: vcs.StatusSuccess,
	}, {
		title: "Three teams propose changes, and one has a mistake",
		act: func() error {
			return errors.Join(
				s.opens(networkTeam, "Add a third availability zone", "network/terraform.tfvars")(),
				s.opens(dataTeam, "Keep flow logs for 30 days", "network/flow_logs.tf")(),
				s.opens(appTeam, "Add a cache to production", "production/cache.tf")())
		},
		pull: 4, says: []string{"Plan failed"}, apply: vcs.StatusFailure,
	}, {
		title: "One stops after its first layer, with its locks",
		act:   s.applies(networkTeam, 2),
		pull:  2, says: []string{"Apply succeeded"}, apply: vcs.StatusPending,
	}, {
		title: "Its next layer lacks an approval",
		act:   s.applies(networkTeam, 2),
		pull:  2, says: []string{"Apply refused", "team `sre`"}, apply: vcs.StatusFailure,
	}, {
		title: "Another waits for those",
		act:   s.applies(dataTeam, 3),
		pull:  3, says: []string{"Apply refused", "locked by #2"}, apply: vcs.StatusFailure,
	}, {
		title: "A schedule finds a change that nobody applied",
		act:   func() error { return s.drifts(ctx) },
		pull:  1, apply: vcs.StatusSuccess,
	}}
}

// drifts pushes a change and a drift schedule straight to the default branch, and waits for the finding.
func (s *session) drifts(ctx context.Context) error {
	ttl, err1 := s.sample.addition("Shorten the TTL", "dns/terraform.tfvars")
	schedule, err2 := s.sample.addition("", "drift.yml")
	config, err3 := s.repo.ReadFile(sandbox.DefaultBranch, configPath)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	change := ttl.by(reviewer)
	change.Write[configPath] = config + schedule.content
	if _, err := s.repo.Commit(sandbox.DefaultBranch, change); err != nil {
		return err
	}
	return s.await(ctx, "drift had not been found", func(ctx context.Context) (bool, error) {
		repos, err := drift.List(ctx, s.db)
		if err != nil {
			return false, fmt.Errorf("list the drift: %w", err)
		}
		return slices.ContainsFunc(repos, hasDrifted), nil
	})
}

func hasDrifted(repo drift.Status) bool {
	return slices.ContainsFunc(repo.Schedules, func(s drift.ScheduleStatus) bool {
		return slices.ContainsFunc(s.Findings, func(f drift.Finding) bool { return f.State == drift.Drifted })
	})
}
