// Package guest is for a session that debugs a tab beside DevTools. DevTools announces neither its steps nor
// when it has set its breakpoints, so both are inferred from the questions that it asks the language plugin.
// Every such guess about its timing is in this package, and takes its time from a [Clock].
//
// The package serves wasmscope's extension, and changes with it.
package guest

import "time"

// Clock tells the time. Tests put their own in place of [SystemClock].
type Clock interface {
	Now() time.Time
	After(time.Duration) <-chan time.Time
}

// SystemClock is the real time.
type SystemClock struct{}

// Now implements [Clock].
func (SystemClock) Now() time.Time { return time.Now() }

// After implements [Clock].
func (SystemClock) After(d time.Duration) <-chan time.Time { return time.After(d) }
