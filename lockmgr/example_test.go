package lockmgr_test

import (
	"fmt"

	"stategraph/dirspace"
	"stategraph/lockmgr"
)

func Example() {
	network := []lockmgr.Claim{{Key: dirspace.Key{Dir: "network", Workspace: "default"}, OnApply: true, OnMerge: true}}

	var ledger lockmgr.Ledger
	ledger.Update(lockmgr.Pull{Number: 1, State: lockmgr.Open, Branch: "main", Claims: network})
	ledger.Update(lockmgr.Pull{Number: 2, State: lockmgr.Open, Branch: "main", Claims: network})

	fmt.Println("1 may apply:", ledger.Apply(1))
	if !ledger.Apply(2) {
		fmt.Println("2 waits for", lockmgr.Holders(ledger.Blockers(2)))
		ledger.Wait(2)
	}

	// The first is merged with nothing left to apply.
	ledger.Update(lockmgr.Pull{Number: 1, State: lockmgr.Merged, Branch: "main", Claims: network})
	ledger.Settle(1, lockmgr.Progress{Applied: true})
	for _, number := range ledger.Uninformed() {
		fmt.Println(number, "is freed from", ledger.TakeNews(number).Freed)
	}
	// Output:
	// 1 may apply: true
	// 2 waits for [1]
	// 2 is freed from [1]
}

func ExampleLedger_SetNeeds() {
	network := dirspace.Key{Dir: "network", Workspace: "default"}

	var ledger lockmgr.Ledger
	for i, slice := range []lockmgr.Slice{
		{Scope: []string{"aws_subnet.private"}, Context: []string{"aws_vpc.main"}},
		{Scope: []string{"aws_subnet.public"}, Context: []string{"aws_vpc.main"}},
		{Scope: []string{"aws_vpc.main"}},
	} {
		number := i + 1
		claims := []lockmgr.Claim{{Key: network, OnApply: true, OnMerge: true, ByResource: true}}
		ledger.Update(lockmgr.Pull{Number: number, State: lockmgr.Open, Branch: "main", Claims: claims})
		ledger.SetNeeds(number, []lockmgr.Need{{Key: network, Slice: slice}})
		fmt.Println(number, "may apply:", ledger.Apply(number))
	}
	for _, lock := range ledger.Blockers(3) {
		fmt.Println(lock.Holder, "needs", ledger.Shared(3, lock))
	}
	// Output:
	// 1 may apply: true
	// 2 may apply: true
	// 3 may apply: false
	// 1 needs [aws_vpc.main]
	// 2 needs [aws_vpc.main]
}
