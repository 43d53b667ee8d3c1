// Package debugger debugs a running WebAssembly program at source level, over the DevTools protocol. It runs
// both natively and in a browser.
//
// [Attach] gives a [Session]. Add breakpoints, call [Session.Start], and read events with [Session.Next], or
// only the stops with [Session.Wait]. A [Stop] lists its frames, which read variables until the thread is
// resumed. Everything is safe for concurrent use. Package launch starts a browser or Node to attach to.
package debugger
