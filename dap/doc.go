// Package dap lets an editor debug through the Debug Adapter Protocol. It only translates: requests become
// calls on packages debugger and inspect, and a session's events become the protocol's.
//
// An editor keeps the selection, the watches and the breakpoints' lines itself, and asks about many frames at
// once. So this package uses the parts of package inspect that need no [inspect.Model].
package dap
