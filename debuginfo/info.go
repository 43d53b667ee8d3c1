// Package debuginfo reads DWARF 2 to 5 lazily. Opening reads unit headers; a unit's entries,
// lines and types are decoded when first asked for. Damage costs only the unit, list or type
// that has it, and is reported once. Everything is safe for concurrent use.
package debuginfo

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxProblems bounds the reports about one module.
const maxProblems = 100

// ErrNoDWARF reports a file without debug information.
var ErrNoDWARF = errors.New("no DWARF debug information")

// Options says how to read a file's DWARF.
type Options struct {
	// ZeroIsLive is for relocatable files, where address 0 does not mark removed code or data.
	ZeroIsLive bool
	// BodyEnd returns the end of the function that starts at an address, if one does. It may be nil.
	BodyEnd func(start Address) (Address, bool)
	// Functions is about how many the code has, or 0.
	Functions int
	// Split finds the other half of split units. Without it they have lines only.
	Split SplitLoader
	// Report is told of each problem once, possibly from several goroutines.
	Report func(error)
}

// Info is the debug information of one file.
type Info struct {
	options  Options
	sections *sectionSet
	lookup   Sections
	files    fileTable
	unitMap  func() *unitMap
	bySize   func() []*Unit
	public   func() publicNames

	mu          sync.Mutex
	problems    []error
	reported    map[any]bool
	definitions map[string]*Type
}

// Open reads the headers of the units in sections.
func Open(sections Sections, options Options) (*Info, error) {
	info := &Info{
		options:     options,
		sections:    newSectionSet(sections, ""),
		lookup:      sections,
		reported:    map[any]bool{},
		definitions: map[string]*Type{},
	}
	if info.sections.info.size() == 0 {
		return nil, ErrNoDWARF
	}
	info.readUnits(info.sections, nil)
	if len(info.sections.units) == 0 && len(info.problems) > 0 {
		return nil, info.problems[0]
	}
	info.unitMap = sync.OnceValue(info.buildUnitMap)
	info.bySize = sync.OnceValue(info.sortUnitsBySize)
	info.public = sync.OnceValue(info.readPublicNames)
	return info, nil
}

// Units lists the compile units. A split unit is listed by its skeleton.
func (info *Info) Units() []*Unit { return info.sections.units }

// Problems lists the damage and the missing files that have been met so far.
func (info *Info) Problems() []error {
	info.mu.Lock()
	defer info.mu.Unlock()
	return info.problems[:len(info.problems):len(info.problems)]
}

// report records err unless a problem with the same key has been.
func (info *Info) report(key any, err error) {
	info.mu.Lock()
	fresh := !info.reported[key] && len(info.problems) < maxProblems
	if fresh {
		info.reported[key] = true
		info.problems = append(info.problems, err)
	}
	info.mu.Unlock()
	if fresh && info.options.Report != nil {
		info.options.Report(err)
	}
}

// Parallel calls work for each index below n, on all cores.
func Parallel(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
}
