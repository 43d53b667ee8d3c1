package debugger

import "context"

// Address says which program a session is looking at.
type Address struct {
	// URL is that of the page as it was loaded, or of Node's main script. It is empty while unknown.
	URL string
	// From is the tab's URL just before that load, if the session saw it. A page may have changed its
	// own URL, so a reload is a load for which the two are the same.
	From string
}

// Address returns the program's address. Node knows its own only once it has started.
func (s *Session) Address(ctx context.Context) Address {
	url, from := s.program.Address(ctx)
	return Address{url, from}
}
