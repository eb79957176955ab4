package github

import "strings"

// Addresses returns the web site and the API that the options stand for, with no slash at the end of either.
func (o Options) Addresses() (web, api string, err error) {
	s, err := parseSite(o.APIURL)
	if err != nil {
		return "", "", err
	}
	return s.web.String(), strings.TrimSuffix(s.api.String(), "/"), nil
}
