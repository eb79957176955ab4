package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"stategraph/internal/policy"
	"stategraph/internal/protocol"
	"stategraph/internal/sandbox"
	"stategraph/internal/shellword"
	"stategraph/internal/vcs"
)

// scene is one step of the story: what the narrator promises, what someone does, and the proof that it came true.
type scene struct {
	title, narration string
	act              func() error

	// pull is the number of the pull request to look at afterwards.
	pull int
	// says holds texts that the bot's new comments there must have.
	says []string
	// apply is the state that its `stategraph apply` status must be in.
	apply vcs.StatusState
}

func (s *session) story() []scene {
	return []scene{{
		title:     "A pull request gets a plan",
		narration: "Stategraph sees which roots a pull request changes, plans those, and posts the result.",
		act:       s.opens(networkTeam, "Add a private subnet", "network/private_subnet.tf"),
		pull:      1, says: []string{"Plan: 1 to add\n"}, apply: vcs.StatusPending,
	}, {
		title:     "A comment applies it",
		narration: "The very plan that was posted is applied, before the merge. From now until that merge, #1 holds the lock on `network`.",
		act:       s.applies(networkTeam, 1),
		pull:      1, says: []string{"Apply succeeded", "release its locks"}, apply: vcs.StatusSuccess,
	}, {
		title: "A second pull request changes the same root",
		narration: "It adds another file, so git sees no conflict. But the private subnet is live and not yet in `main`, " +
			"so this plan would **destroy** it.",
		act:  s.opens(appTeam, "Add a public subnet", "network/public_subnet.tf"),
		pull: 2, says: []string{"Plan: 1 to add, 1 to destroy", "terraform_data.private_subnet"}, apply: vcs.StatusPending,
	}, {
		title:     "The lock stops its apply",
		narration: "This is the accident that locks are for.",
		act:       s.applies(appTeam, 2),
		pull:      2, says: []string{"Apply refused", "locked by #1"}, apply: vcs.StatusFailure,
	}, {
		title:     "Merging the first frees the second",
		narration: "The merge releases the lock. #2 is told, and planned again on top of the new `main`. Now it destroys nothing.",
		act:       s.merges(networkTeam, 1),
		pull:      2, says: []string{"#1 no longer blocks", "Plan: 1 to add\n"}, apply: vcs.StatusPending,
	}, {
		title:     "The second is applied",
		narration: "The command that was refused now goes through.",
		act:       s.applies(appTeam, 2),
		pull:      2, says: []string{"Apply succeeded"}, apply: vcs.StatusSuccess,
	}, {
		title:     "The second is merged",
		narration: "Both subnets are live, and `main` says the same.",
		act:       s.merges(appTeam, 2),
		pull:      2, apply: vcs.StatusSuccess,
	}}
}

func (s *session) applies(user string, pull int) func() error {
	return func() error { return s.comment(s.pulls[pull-1], user, "stategraph apply") }
}

func (s *session) merges(user string, pull int) func() error {
	return func() error { return s.merge(s.pulls[pull-1], user) }
}

func (s *session) opens(author, title, path string) func() error {
	return func() error {
		a, err := s.sample.addition(title, path)
		if err == nil {
			_, err = s.open(author, a)
		}
		return err
	}
}

func (s *session) tellStory(ctx context.Context) error {
	s.say(fmt.Sprintf("The repository `%s` has three roots: `network`, `app` and `services`. Their resources are all `terraform_data`, "+
		"so `%s` downloads nothing and needs no cloud. The people are scripted; the bot's comments are real.", infra.path(), s.engine))
	story := append(s.story(), s.finale(ctx)...)
	for i, sc := range story {
		sc.title = fmt.Sprintf("%d/%d  %s", i+1, len(story), sc.title)
		if err := s.perform(ctx, sc); err != nil {
			return err
		}
	}
	return nil
}

// handOver leaves the user a pull request that is ready to apply, and a link to the console.
func (s *session) handOver(ctx context.Context, interactive bool) error {
	err := s.perform(ctx, scene{
		title:     "Your turn",
		narration: "That was the story; scroll up to read it at your own pace. Here is a pull request of your own.",
		act:       s.opens(visitor, "Add a web server", "app/web_server.tf"),
		pull:      6, says: []string{"Plan: 1 to add\n"}, apply: vcs.StatusPending,
	})
	if err != nil {
		return err
	}
	s.current = s.pulls[len(s.pulls)-1]
	s.say("Each apply has put its state in the graph. To query that from another terminal:")
	s.block(`  export STATEGRAPH_API_BASE=`+s.serverURL+` STATEGRAPH_API_KEY="$(cat `+shellword.Quote(s.keyFile)+`)"`,
		`  stategraph query "SELECT state_name, address FROM instances"`)
	s.say(s.words("What you type is a comment on #6. Try `stategraph apply`, then `/open app` for a second pull request that runs into your lock. " +
		"`/help` lists what else you can do, and `/quit` ends the demo."))
	if !interactive {
		s.say("If there is no more input, the demo stays up until it gets Ctrl-C or SIGTERM.")
	}
	return s.linkToConsole(ctx)
}

func (s *session) perform(ctx context.Context, sc scene) error {
	s.heading(s.words(sc.title))
	s.say(s.words(sc.narration))
	err := sc.act()
	if err == nil {
		err = s.verify(ctx, sc)
	}
	if err != nil {
		return fmt.Errorf("the demo failed at %q: %w", sc.title, err)
	}
	return nil
}

func (s *session) verify(ctx context.Context, sc scene) error {
	p := s.pulls[sc.pull-1]
	before := len(p.heard)
	if err := s.settle(ctx); err != nil {
		return err
	}
	for _, text := range sc.says {
		if !slices.ContainsFunc(p.heard[before:], func(c sandbox.Comment) bool { return strings.Contains(c.Body, s.words(text)) }) {
			return fmt.Errorf("the bot did not say %q on %s", strings.TrimSpace(text), s.ref(sc.pull))
		}
	}
	name := policy.StatusName(protocol.Apply)
	if got := s.repo.Status(p.Head(), name).State; got != sc.apply {
		return fmt.Errorf("the status %q of %s is %q, not %q", name, s.ref(sc.pull), got, sc.apply)
	}
	return nil
}
