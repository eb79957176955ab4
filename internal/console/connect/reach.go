package connect

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// privateDomains are reserved, or customary, for names that only one network knows.
var privateDomains = []string{"", ".localhost", ".local", ".localdomain", ".internal", ".lan", ".corp", ".home", ".arpa", ".svc", ".test", ".invalid"}

// sharedSpace is that of carrier-grade NAT, which overlay networks also use.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

// isPrivate reports whether a URL is plainly one that the internet cannot reach. It looks no name up.
func isPrivate(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || sharedSpace.Contains(ip)
	}
	return slices.Contains(privateDomains, path.Ext(strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")))
}
