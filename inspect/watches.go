package inspect

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

// watchPatience is how long a stop waits for its watches, so that all of it is drawn at once. A
// slower watch is shown as pending, and its value follows.
const watchPatience = 100 * time.Millisecond

// AddWatch adds an expression that is evaluated at every stop, unless it is there already.
func (m *Model) AddWatch(expression string) { m.ReplaceWatch("", expression) }

// ReplaceWatch changes a watch's expression, or removes the watch if the new one is empty.
func (m *Model) ReplaceWatch(old, expression string) {
	var e edit
	if old != "" {
		e.Remove.Watches = []string{old}
	}
	if expression = strings.TrimSpace(expression); expression != "" {
		e.Add.Watches = []string{expression}
	}
	m.read(func() {
		m.setup.watches = e.applyTo(m.setup.saved()).Watches
		m.save(e)
	})
	m.watchesChanged()
}

func (m *Model) watchesChanged() {
	m.readWatches(m.current())
	m.readFocus()
	m.notify(Change{Parts: Watches | Bytes | Memory})
}

// readWatches evaluates the watches that a reading lacks, each on its own goroutine.
func (m *Model) readWatches(r *reading) {
	if _, err := r.variablesScope(); err != nil || !m.isObserved(Watches) {
		return
	}
	var group sync.WaitGroup
	late := false
	m.read(func() {
		watches := map[string]*tree{}
		for _, expression := range m.setup.watches {
			if watches[expression] = r.watches[expression]; watches[expression] != nil {
				continue
			}
			t := m.newTree(r.history)
			watches[expression] = t
			group.Go(func() {
				t.readWatch(r, expression)
				isLate := false
				if m.read(func() { isLate = late && m.shown == r }); isLate {
					m.readFocus()
					m.notify(Change{Parts: Watches | Bytes | Memory})
				}
			})
		}
		r.watches = watches
	})
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(watchPatience):
		m.read(func() { late = true })
	}
}

func (t *tree) readWatch(r *reading, expression string) {
	v, err := r.peek(expression)
	if err != nil {
		t.visible.Store(&[]Row{watchRow(expression, err)})
		return
	}
	t.addRoot(RowID("watch", expression), "watch", ItemOf(v.Named(expression)))
	t.publish()
}

func (r *reading) watchRows(expression string) []Row {
	if rows := r.watches[expression].rows(); rows != nil {
		return rows
	}
	_, err := r.variablesScope()
	return []Row{watchRow(expression, err)}
}

// watchRow is the row of a watch that has no value. Without an error, it is still being evaluated.
func watchRow(expression string, err error) Row {
	row := Row{ID: RowID("watch", expression), Snapshot: dwarfeval.Snapshot{Name: expression}, Level: 1, Position: 1, Siblings: 1, Pending: err == nil}
	if err != nil {
		row.Error = err.Error()
	}
	return row
}

// WatchOf returns the expression of the watch whose first row has an ID.
func (m *Model) WatchOf(id string) (expression string, found bool) {
	m.read(func() {
		if i := slices.IndexFunc(m.setup.watches, func(w string) bool { return RowID("watch", w) == id }); i >= 0 {
			expression, found = m.setup.watches[i], true
		}
	})
	return expression, found
}
