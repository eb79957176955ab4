package metrics_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/metrics"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

var (
	// metricRow is a row of the page's tables: a name, and the labels.
	metricRow = regexp.MustCompile("(?m)^\\| `stategraph_(\\w+)` \\|([^|]*)\\|")
	typeLine  = regexp.MustCompile(`(?m)^# TYPE stategraph_(\w+) `)
	selector  = regexp.MustCompile(`stategraph_(\w+)(?:\{(.*?)\})?`)
	labelPair = regexp.MustCompile(`(\w+)=~?"(.*?)"`)
	word      = regexp.MustCompile(`\w+`)
)

func TestThePageHasEveryMetricAndNoOther(t *testing.T) {
	m, pool := metrics.New("v1"), pgtest.New(t)
	m.WatchBacklog(pool, quiet)
	m.WatchPool("main", pool)
	m.Loop("sweep")
	page, series := string(must.Get(os.ReadFile("../../docs/operations.md"))), slices.Sorted(maps.Keys(scrape(m)))

	exist, listed := map[string][]string{}, map[string][]string{}
	for _, family := range typeLine.FindAllStringSubmatch(exposition(m), -1) {
		name := family[1]
		exist[name] = nil
		if i := slices.IndexFunc(series, func(s string) bool { return strings.HasPrefix(s, name+"{") || strings.HasPrefix(s, name+"_sum{") }); i >= 0 {
			for _, pair := range labelPair.FindAllStringSubmatch(series[i], -1) {
				exist[name] = append(exist[name], pair[1])
			}
		}
	}
	for _, row := range metricRow.FindAllStringSubmatch(page, -1) {
		listed[row[1]] = slices.Sorted(slices.Values(word.FindAllString(row[2], -1)))
	}
	verify.Equal(t, listed, exist)

	// An alert on a series that does not exist would never fire.
	_, alerts, _ := strings.Cut(page, "\n## Alerts\n")
	selectors := selector.FindAllStringSubmatch(alerts, -1)
	if len(selectors) == 0 {
		t.Fatal("the page has no alerts")
	}
	for _, s := range selectors {
		wanted := []string{""}
		for _, pair := range labelPair.FindAllStringSubmatch(s[2], -1) {
			for value := range strings.SplitSeq(pair[2], "|") {
				wanted = append(wanted, pair[1]+`="`+value+`"`)
			}
		}
		for _, label := range wanted {
			if !slices.ContainsFunc(series, func(have string) bool {
				name, labels, _ := strings.Cut(have, "{")
				return name == s[1] && strings.Contains(labels, label)
			}) {
				t.Errorf("no series has %s with %s", s[1], label)
			}
		}
	}
}
