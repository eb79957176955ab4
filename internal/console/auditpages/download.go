package auditpages

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/audit"
	"stategraph/internal/console"
	"stategraph/internal/page"
	"stategraph/internal/table"
	"stategraph/internal/throttle"
)

const (
	// partSize is how many entries are read at once, and partTime how long a browser may take over them.
	partSize = 1000
	partTime = time.Minute
)

var csvHeader = []string{"time", "repository", "pull", "commit", "actor", "action", "outcome", "subject", "command", "run", "dirspaces", "reasons"}

// download streams all that match. It holds a connection and a place in the lane only while it reads a part, so a slow
// browser keeps nobody waiting.
func (p Pages) download(ctx context.Context, c *console.Call) error {
	read := func(after string) (part page.Page[audit.Record], err error) {
		err = p.Limits.InLane(ctx, c.Tenant(), throttle.Reads, func(ctx context.Context) error {
			part, err = p.read(ctx, c, page.Request{Size: partSize, After: after})
			return err
		})
		return part, err
	}
	part, err := read("")
	if err != nil {
		return show(c, page.Page[audit.Record]{}, err)
	}
	c.Download("audit-"+c.Grant.Tenant.Name+".csv", table.CSVType)
	for header := csvHeader; err == nil; header = nil {
		if err = writePart(c.Writer, header, part.Items); err == nil && part.Next == "" {
			return nil
		} else if err == nil {
			part, err = read(part.Next)
		}
	}
	if ctx.Err() == nil {
		p.Log.Warn("sending the audit record failed", "tenant", c.Grant.Tenant.Name, "error", err)
	}
	// It is too late for a status. A broken connection tells the browser that the file is not whole.
	panic(http.ErrAbortHandler)
}

func writePart(w http.ResponseWriter, header []string, records []audit.Record) error {
	t := table.Table{Header: header}
	for _, r := range records {
		t.Rows = append(t.Rows, csvRow(r))
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(partTime)) // net/http's own writer supports it
	return t.WriteCSV(w)
}

func csvRow(r audit.Record) []string {
	var pull, run string
	if r.Pull != 0 {
		pull = strconv.Itoa(r.Pull)
	}
	d := r.Details
	if d.Run != uuid.Nil {
		run = d.Run.String()
	}
	return []string{
		r.At.Format(time.RFC3339Nano), r.Repo, pull, r.Commit, r.Actor, r.Action, string(r.Outcome),
		d.Subject, d.Command, run, strings.Join(d.Dirspaces, "\n"), strings.Join(d.Reasons, "\n"),
	}
}
