// Package report writes the comments that a pull request gets. It does no I/O.
package report

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// Writer writes comments for one forge.
type Writer struct {
	// Limit is the size of the longest comment, in bytes.
	Limit int
	// LogURL links to a run's log.
	LogURL func(run uuid.UUID) string
	// PullURL links to the page of the pull request with an id of the server's.
	PullURL func(id int64) string
	// PullSign goes before a pull request's number. Empty means "#".
	PullSign string
}

// On fits the writer to an installation, leaving room in each comment for a marker.
func (w Writer) On(traits vcs.Traits, room int) Writer {
	w.Limit, w.PullSign = traits.CommentLimit-room, traits.PullSign
	return w
}

// Comment is one comment in several lengths, longest first, for a forge that takes less than it says.
type Comment []string

// shortest is a size that any forge takes.
const shortest = 1500

// page is a comment before it is fitted to a size. Its parts are whole Markdown blocks and are never cut.
type page struct {
	// head comes first, and has the first claim on the room.
	head []string
	// table is its two heading lines and then its rows.
	table []string
	// optionalTable leaves the table out of a version that has room for every detail.
	optionalTable bool
	// notes come under the table, and tail after the details.
	notes []string
	// asides follow the notes, but get only the room that those, the tail and the urgent details leave.
	asides  []string
	details []detail
	tail    []string
	// more says where to find what was left out.
	more string
}

type detail struct {
	// summary is HTML.
	summary string
	body    string
	// urgent ones start unfolded, and are the last to be dropped.
	urgent bool
}

func (d detail) String() string {
	open := ""
	if d.urgent {
		open = " open"
	}
	return fmt.Sprintf("<details%s><summary>%s</summary>\n\n%s\n\n</details>", open, d.summary, d.body)
}

func (w Writer) comment(p page) Comment {
	var versions Comment
	for _, limit := range []int{w.Limit, w.Limit / 4, w.Limit / 16, shortest} {
		if v := p.fit(min(max(limit, shortest), w.Limit)); len(versions) == 0 || len(v) < len(versions[len(versions)-1]) {
			versions = append(versions, v)
		}
	}
	return versions
}

// fit keeps as much as there is room for: the table before the notes, and those before any detail.
func (p page) fit(limit int) string {
	const separator, omissionRoom = len("\n\n"), 120
	room, omitted := limit-len(p.more)-omissionRoom, false
	fits := func(block string) bool {
		if len(block)+separator > room {
			omitted = true
			return false
		}
		room -= len(block) + separator
		return true
	}
	keep := func(blocks []string) []string {
		return slices.DeleteFunc(slices.Clone(blocks), func(block string) bool { return !fits(block) })
	}

	// However long the head, some room stays for the table.
	reserved := min(room/2, len(strings.Join(p.table, "\n\n"))+separator)
	room -= reserved
	head := keep(p.head)
	room += reserved

	// However long the table, some room stays for warnings and the next command.
	reserved = min(room/3, len(strings.Join(slices.Concat(p.notes, p.tail), "\n\n"))+2*separator)
	room -= reserved
	rows := 0
	for rows < len(p.table) && fits(p.table[rows]) {
		rows++
	}
	room += reserved

	var table []string
	if rows > 2 {
		table = append(table, strings.Join(p.table[:rows], "\n"))
		if rows < len(p.table) {
			table = append(table, fmt.Sprintf("…and %d more.", len(p.table)-rows))
		}
	}
	notes, tail := keep(p.notes), keep(p.tail)

	details := make([]string, len(p.details))
	keepDetails := func(urgent bool) {
		for i, d := range p.details {
			if d.urgent == urgent && fits(d.String()) {
				details[i] = d.String()
			}
		}
	}
	keepDetails(true)
	asides := keep(p.asides)
	keepDetails(false)
	if omitted {
		details = append(details, strings.TrimSpace("Some of this is too long for a comment. "+p.more))
	}
	if p.optionalTable && !omitted {
		table = nil
	}
	blocks := slices.Concat(head, table, notes, asides, details, tail)
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

// name is how people refer to a dirspace.
func name(key dirspace.Key) string {
	if key.Workspace == "default" {
		return key.Dir
	}
	return key.String()
}

func named(key dirspace.Key) string    { return code(name(key)) }
func names(keys []dirspace.Key) string { return list(keys, named) }

func summaryOf(key dirspace.Key) string { return htmlCode(name(key)) }

func htmlCode(s string) string {
	return "<code>" + strings.ReplaceAll(html.EscapeString(oneLine(s)), "`", "&#96;") + "</code>"
}

// Pull refers to a pull request as the forge does.
func (w Writer) Pull(number int) string { return fmt.Sprintf("%s%d", cmp.Or(w.PullSign, "#"), number) }

// applier names who made an apply.
func (w Writer) applier(a run.Apply) string {
	if a.Pull == 0 {
		return "a drift reconcile"
	}
	return w.Pull(a.Pull)
}

func short(commit string) string { return code(fmt.Sprintf("%.7s", commit)) }
