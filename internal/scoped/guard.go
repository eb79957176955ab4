package scoped

import (
	"fmt"
	"slices"

	"stategraph/internal/scope"
)

// checkForeseen is the last guard against a plan that does what its slice was not chosen for.
func checkForeseen(choice *scope.Choice, found share) error {
	// A block may have been pruned while its objects were not.
	if unforeseen := slices.DeleteFunc(slices.Clone(found.destroyed), func(address string) bool {
		return choice.MayDelete(scope.NodeAt(address))
	}); len(unforeseen) > 0 {
		return fmt.Errorf("the plan would destroy %s, which this change did not remove, so it was thrown away: "+
			"see what `stategraph plan --full` says of them", scope.List(unforeseen))
	}
	// A drift plan cannot take in its context, which others hold, and what it did there would not be kept.
	if held := slices.DeleteFunc(slices.Clone(found.Acting), choice.Writes); len(held) > 0 {
		return fmt.Errorf("the plan would change %s, which every plan here needs and someone else has locked, so it was thrown away: "+
			"plan again once those locks end", scope.List(held))
	}
	return nil
}
