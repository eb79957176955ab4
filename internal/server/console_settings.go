package server

import (
	"stategraph/internal/api"
	"stategraph/internal/console"
	"stategraph/internal/console/connect"
	"stategraph/internal/console/settings"
	"stategraph/internal/installation"
)

func (s *server) settingsPages(front api.Services) []console.Section {
	addresses, _ := installation.ParseAddresses(s.ForgeURLs) // The settings have been checked.
	desk := installation.Desk{Service: s.store.Installations(), Addresses: addresses, Allowlist: s.allowlist, PublicURL: s.baseURL}
	desk.Service.Pool = front.Pool
	return []console.Section{
		connect.Pages{Pool: front.Pool, Keys: s.store.Keys, Auth: front.Auth, Desk: desk, Pools: s.Bindings.PoolsOf},
		settings.Pages{Pool: front.Pool, Auth: front.Auth, Desk: desk, Pools: s.Bindings.PoolsOf},
	}
}
