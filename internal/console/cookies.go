package console

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"stategraph/internal/auth"
)

const (
	sessionCookie = "session"
	noticeCookie  = "notice"
	// tokenField is the field of every form that proves which session it was shown to.
	tokenField = "csrf"

	// maxNotice keeps a notice well within what a cookie holds.
	maxNotice = 1000
)

func (s *console) secure() bool { return s.public.Scheme == "https" }

// cookieName differs by port, since cookies do not, and a demo may run beside a server.
func (s *console) cookieName(purpose string) string {
	name := strings.TrimSuffix("stategraph-"+purpose+"-"+s.public.Port(), "-")
	if s.secure() {
		return "__Host-" + name // which no other subdomain can set
	}
	return name
}

// Cookie returns what [Call.SetCookie] stored, or "".
func (c *Call) Cookie(purpose string) string {
	cookie, err := c.Request.Cookie(c.site.cookieName(purpose))
	if err != nil {
		return ""
	}
	value, _ := base64.RawURLEncoding.DecodeString(cookie.Value) // Whoever uses it checks it.
	return string(value)
}

// SetCookie has the browser keep a value from scripts and other sites. An empty one is removed.
func (c *Call) SetCookie(purpose, value string, life time.Duration) {
	age := int(life.Seconds())
	if value == "" {
		age = -1
	}
	// Lax, or a status link would arrive signed out.
	http.SetCookie(c.Writer, &http.Cookie{
		Name: c.site.cookieName(purpose), Value: base64.RawURLEncoding.EncodeToString([]byte(value)), Path: "/", MaxAge: age,
		HttpOnly: true, Secure: c.site.secure(), SameSite: http.SameSiteLaxMode,
	})
}

// SwitchSession ends the browser's session, if it has one, and gives it another, unless secret is empty.
func (c *Call) SwitchSession(ctx context.Context, secret string) error {
	if c.SignedIn() {
		if err := c.site.Auth.SignOut(ctx, c.session); err != nil {
			return err
		}
	}
	c.SetCookie(sessionCookie, secret, auth.SessionLife)
	return nil
}

func (c *Call) formToken() string {
	sum := sha256.Sum256([]byte("form " + c.session))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func (c *Call) keepNotice(text string) {
	c.SetCookie(noticeCookie, text[:min(len(text), maxNotice)], time.Minute)
}

// takeNotice returns a notice once, and never to a script that refreshes another tab.
func (c *Call) takeNotice() string {
	text := c.Cookie(noticeCookie)
	if text == "" || c.Request.Header.Get("Sec-Fetch-Dest") == "empty" {
		return ""
	}
	c.SetCookie(noticeCookie, "", 0)
	return strings.ToValidUTF8(text, "")
}
