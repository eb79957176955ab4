package demo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"stategraph/internal/command"
	"stategraph/internal/vcs"
)

// glanceInterval is how often an idle prompt looks for comments that nothing typed has led to.
const glanceInterval = 500 * time.Millisecond

// prompt carries out lines of input in turn, each once the bot has finished with the one before.
func (s *session) prompt(ctx context.Context, in io.Reader, interactive bool) error {
	lines := readLines(ctx, in)
	glance := time.NewTicker(glanceInterval)
	defer glance.Stop()
	ask := func() {
		if interactive {
			s.ask(s.label())
		}
	}

	// Piped input ends with a link on the screen, as no input does.
	linkShows := true
	ask()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.serverGone:
			return errServerGone
		case <-glance.C:
			if len(s.unheard()) == 0 {
				continue
			}
			s.print("")
		case line, ok := <-lines:
			switch {
			case !ok && interactive:
				s.print("")
				return nil
			case !ok:
				lines = nil
				if linkShows {
					continue
				}
				line = string(doConsole)
			case !interactive:
				s.ask(s.label())
				s.print(fmt.Sprintf("%.200s", printable(line)))
			}
			r, err := parseRequest(line)
			if r.verb == doQuit {
				return nil
			}
			if err == nil {
				err = s.carryOut(ctx, r)
			}
			linkShows = r.verb == doConsole
			if err != nil {
				s.complain(err)
			}
		}
		if err := s.settle(ctx); err != nil {
			return err
		}
		ask()
	}
}

func (s *session) label() string {
	p := s.current
	if state := p.State(); state != vcs.Open {
		return fmt.Sprintf("%s (%s)", s.ref(p.Number()), state)
	}
	return s.ref(p.Number())
}

// neededStates holds the state that a pull request must be in for the forge's site to offer an action.
var neededStates = map[verb]vcs.PullState{doPush: vcs.Open, doMerge: vcs.Open, doClose: vcs.Open, doReopen: vcs.Closed}

// carryOut does what was asked. An error is for the user to read, and does not end the demo.
func (s *session) carryOut(ctx context.Context, r request) error {
	p := s.current
	if needed, ok := neededStates[r.verb]; ok && p.State() != needed {
		return fmt.Errorf("%s is %s, and %s is for a pull request that is %s; see /pulls, or /open a new one", s.ref(p.Number()), p.State(), r.verb, needed)
	}
	switch r.verb {
	case doComment:
		if err := s.comment(p, visitor, r.text); err != nil {
			return err
		}
		if _, ok := command.Find(r.text); !ok {
			s.say("The bot answers only commands, such as `stategraph help`. For the demo's own, type `/help`.")
		}
	case doPulls:
		s.listPulls()
	case doSwitch:
		if r.pull > len(s.pulls) {
			return fmt.Errorf("there is no %s; /pulls lists the pull requests", s.ref(r.pull))
		}
		s.current = s.pulls[r.pull-1]
		s.say(fmt.Sprintf("Your comments now go to %s: %s.", s.ref(r.pull), s.current.title))
	case doOpen:
		opened, err := s.open(visitor, s.nextAddition(r.root))
		s.current = cmp.Or(opened, p)
		return err
	case doPush:
		return s.push(p, visitor, s.nextAddition(r.root))
	case doMerge:
		return s.merge(p, visitor)
	case doClose:
		return s.changeState("closed", p.Close)
	case doReopen:
		return s.changeState("reopened", p.Reopen)
	case doStatus:
		s.statuses(p.Number(), s.repo.Statuses(p.Head()))
	case doConsole:
		return s.linkToConsole(ctx)
	case doHelp:
		s.help()
	case doNothing, doQuit:
	}
	return nil
}

func (s *session) changeState(did string, change func() error) error {
	if err := change(); err != nil {
		return err
	}
	s.action(visitor, fmt.Sprintf("%s %s", did, s.ref(s.current.Number())))
	return nil
}

func (s *session) nextAddition(root string) addition {
	s.additions++
	return numberedAddition(cmp.Or(root, s.current.root), s.additions)
}

func (s *session) listPulls() {
	var rows [][]string
	for _, p := range s.pulls {
		mark := " "
		if p == s.current {
			mark = "*"
		}
		rows = append(rows, []string{fmt.Sprintf("%s %s", mark, s.ref(p.Number())), string(p.State()), p.author, p.title})
	}
	s.list(rows)
}

func (s *session) help() {
	s.say("Any line without a leading slash is a comment. Try `stategraph plan`, `stategraph apply` or `stategraph help`. " +
		"These stand in for " + s.name + "'s site:")
	var rows [][]string
	for _, c := range slashCommands {
		rows = append(rows, []string{s.style.paint(cyan, c.usage()), s.words(c.help)})
	}
	s.list(rows)
	s.say("The server's log is in `" + s.logPath() + "`.")
}
