package debugger

// Poll is [Session.Next] without waiting: it returns nil if no event has come.
func (s *Session) Poll() Event { return s.events.pop() }
