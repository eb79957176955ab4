package report

import (
	"fmt"

	"stategraph/internal/change"
)

func buildTitle(o *change.Obstacle) string {
	switch {
	case o.Build.NoPool != "":
		return fmt.Sprintf("The %s has no pool to run in", o.Build.Builder)
	case o.Kind == change.Unbuilt:
		return fmt.Sprintf("The %s has not run", o.Build.Builder)
	}
	return fmt.Sprintf("The %s failed", o.Build.Builder)
}

// buildNotice words an obstacle that is a build.
func buildNotice(o *change.Obstacle) (what, remedy string) {
	b := o.Build
	switch {
	case b.NoPool != "":
		return "Without its output nothing is planned or applied.",
			"Ask the server's operator for a default pool that may plan the repository's root, then comment `stategraph plan`."
	case o.Kind == change.Unbuilt:
		return "Until it has, the dirspaces are unknown, so nothing was run.", "Someone who may plan must comment `stategraph plan`."
	}
	what = fmt.Sprintf("It ran on commit %s on top of %s", short(b.Snapshot.Head), code(b.DestBranch))
	remedy = "Mend the script and push, or comment `stategraph plan` to run it again."
	if b.Snapshot.Head == "" {
		what = fmt.Sprintf("It ran on commit %s, for %s", short(b.Snapshot.Commit), code(b.DestBranch))
		remedy = "Comment `stategraph plan` to run it again. If the script is at fault, mend it on the branch that has that commit."
	}
	return what + ". Without its output nothing is planned or applied.", remedy
}
