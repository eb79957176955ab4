package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stategraph/internal/sandbox"
	"stategraph/internal/vcs"
)

const (
	// patience is how long any wait may take before it is a failure. A step takes about a second.
	patience     = 2 * time.Minute
	pollInterval = 20 * time.Millisecond
)

// session plays people's parts in one repository, and shows what the bot does in return.
type session struct {
	*world
	*screen
	sample sample
	repo   *sandbox.Repo

	// pulls is in order of number, from 1.
	pulls []*pullRequest
	// current is where the prompt's comments go.
	current *pullRequest
	// additions counts the changes made up at the prompt.
	additions int
}

// session puts a sample on the forge.
func (w *world) session(sample sample, out *screen) (*session, error) {
	files, err := sample.files(w.engine, w.dir)
	if err != nil {
		return nil, err
	}
	repo, err := w.forge.CreateRepo(sample.path(), files)
	if err != nil {
		return nil, fmt.Errorf("make the repository %s: %w", sample.path(), err)
	}
	for _, user := range []string{networkTeam, appTeam, dataTeam, visitor} {
		repo.SetRole(user, vcs.RoleWrite)
	}
	return &session{world: w, screen: out, sample: sample, repo: repo}, nil
}

// pullRequest is a pull request, and how much of it has been shown.
type pullRequest struct {
	*sandbox.Pull
	title, author, root string

	// heard holds the bot's comments that have been shown, oldest first.
	heard         []sandbox.Comment
	shownStatuses []sandbox.Status
}

func (s *session) open(author string, a addition) (*pullRequest, error) {
	pull, err := s.repo.OpenPull(sandbox.PullOptions{Author: author, Title: a.title, Source: a.branch(), Change: a.by(author)})
	if err != nil {
		return nil, err
	}
	p := &pullRequest{Pull: pull, title: a.title, author: author, root: a.root()}
	s.pulls = append(s.pulls, p)
	s.action(author, fmt.Sprintf("opened %s: %s", s.ref(p.Number()), a.title))
	s.addedFile(a)
	return p, nil
}

func (s *session) push(p *pullRequest, user string, a addition) error {
	if _, err := p.Push(a.by(user)); err != nil {
		return err
	}
	s.action(user, fmt.Sprintf("pushed to %s: %s", s.ref(p.Number()), a.title))
	s.addedFile(a)
	return nil
}

func (s *session) comment(p *pullRequest, user, body string) error {
	if _, err := p.Comment(user, body); err != nil {
		return err
	}
	s.action(user, fmt.Sprintf("commented on %s: %s", s.ref(p.Number()), body))
	return nil
}

func (s *session) merge(p *pullRequest, user string) error {
	if _, err := p.Merge(sandbox.MergeOptions{User: user}); err != nil {
		return err
	}
	s.action(user, fmt.Sprintf("merged %s", s.ref(p.Number())))
	return nil
}

// settle shows the bot's comments as they arrive until it has nothing left to do, and then the statuses that changed.
func (s *session) settle(ctx context.Context) error {
	err := s.await(ctx, "the bot had not finished", func(ctx context.Context) (bool, error) {
		// Asked first, so that a comment posted between the two is not missed.
		idle, err := s.idle(ctx)
		s.showComments()
		return idle, err
	})
	if err == nil {
		s.showStatuses()
	}
	return err
}

// await returns once the server has done something. It fails with the complaint if that takes too long.
func (s *session) await(ctx context.Context, complaint string, done func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%s after %s", complaint, patience))
	defer cancel()
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for {
		if ok, err := done(ctx); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		} else if ok {
			return nil
		}
		select {
		case <-tick.C:
		case <-s.serverGone:
			return errServerGone
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

var errServerGone = errors.New("the server has stopped")

type posted struct {
	sandbox.Comment
	on *pullRequest
}

// unheard lists the bot's comments that have not been shown, oldest first.
func (s *session) unheard() []posted {
	var news []posted
	for _, p := range s.pulls {
		for _, c := range p.Comments() {
			if c.Author == s.bot && (len(p.heard) == 0 || c.ID > p.heard[len(p.heard)-1].ID) {
				news = append(news, posted{c, p})
			}
		}
	}
	slices.SortFunc(news, func(a, b posted) int { return cmp.Compare(a.ID, b.ID) })
	return news
}

func (s *session) showComments() {
	for _, c := range s.unheard() {
		c.on.heard = append(c.on.heard, c.Comment)
		s.botComment(c.on.Number(), c.Comment)
	}
}

// showStatuses leaves out the statuses of single dirspaces, which in so small a repository repeat the summaries.
func (s *session) showStatuses() {
	for _, p := range s.pulls {
		now := slices.DeleteFunc(s.repo.Statuses(p.Head()), func(status sandbox.Status) bool { return strings.Contains(status.Name, ":") })
		if !slices.Equal(now, p.shownStatuses) {
			p.shownStatuses = now
			s.statuses(p.Number(), now)
		}
	}
}
