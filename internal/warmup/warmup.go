// Package warmup spares a program's first answers the work that can wait.
package warmup

import (
	"runtime"
	"runtime/debug"
)

// PutOffCollecting lets the heap grow to about 48 MB before the first collection, where Go would
// start at 4. Most of what a first answer allocates is kept anyway.
func PutOffCollecting() {
	usual := debug.SetGCPercent(1200)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
