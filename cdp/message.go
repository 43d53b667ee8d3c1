package cdp

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// SessionID names an attached target. The empty ID is the target that the transport is connected to.
type SessionID string

// Event is a notification from a target.
type Event struct {
	Session SessionID
	Method  string
	Params  json.RawMessage
}

// Error is a target's refusal of a call.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// message is a reply or an event, with its payload still encoded.
type message struct {
	Event
	id              int64
	result, failure []byte
}

var errMalformed = errors.New("the other end does not speak the DevTools protocol")

// Param returns one parameter, still encoded, or nil. It is far cheaper than decoding them all.
func (e Event) Param(name string) (value json.RawMessage) {
	eachMember(e.Params, func(key, v []byte) bool {
		if string(key) == name {
			value = v
		}
		return value == nil
	})
	return value
}

// splitMessage finds a message's members without decoding their values. A false breakpoint condition
// sends an event, tens of thousands a second, and one reply can hold a whole module: encoding/json
// would validate all of that before the receiver could drop or decode it.
func splitMessage(text []byte) (message, error) {
	var m message
	sound := eachMember(text, func(key, value []byte) bool {
		switch string(key) {
		case "id":
			m.id, _ = strconv.ParseInt(string(value), 10, 64)
		case "method":
			m.Method = string(bytes.Trim(value, `"`))
		case "sessionId":
			m.Session = SessionID(bytes.Trim(value, `"`))
		case "params":
			m.Params = value
		case "result":
			m.result = value
		case "error":
			m.failure = value
		}
		return true
	})
	if !sound {
		return m, errMalformed
	}
	return m, nil
}

// eachMember calls visit for each member of a JSON object, until that returns false. It reports whether it reached the end.
func eachMember(object []byte, visit func(key, value []byte) bool) bool {
	rest := bytes.TrimSpace(object)
	if len(rest) == 0 || rest[0] != '{' {
		return false
	}
	for rest[0] != '}' {
		var key, value []byte
		if key, rest = cutValue(rest[1:]); len(rest) == 0 || rest[0] != ':' {
			return false
		}
		if value, rest = cutValue(rest[1:]); len(rest) == 0 || !visit(bytes.Trim(key, `"`), value) {
			return false
		}
	}
	return true
}

// cutValue splits text at the first colon, comma or closing bracket outside strings and brackets.
func cutValue(text []byte) (value, rest []byte) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return bytes.TrimSpace(text[:i]), text[i:]
			}
		case ':', ',':
			if depth == 0 {
				return bytes.TrimSpace(text[:i]), text[i:]
			}
		}
	}
	return text, nil
}

// closingQuote returns the index of the quote that ends the string opened at start, or len(text).
func closingQuote(text []byte, start int) int {
	for at := start; ; {
		next := bytes.IndexByte(text[at+1:], '"')
		if next < 0 {
			return len(text)
		}
		at += 1 + next
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}
