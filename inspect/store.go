package inspect

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// retryStore is how often a store that has failed is tried again.
const retryStore = 2 * time.Second

// A Store holds one text that several tabs and processes share.
type Store interface {
	// Update replaces the text, which is empty at first, with what change makes of it. No other writer
	// may come in between. It may call change several times, and writes nothing if that fails.
	Update(ctx context.Context, change func(stored string) (string, error)) error
}

// Swap makes a [Store] of something that can compare and write in one step. It stores next only if it
// holds expected.
type Swap func(ctx context.Context, expected, next string) (Swapped, error)

// Swapped is the result of a [Swap].
type Swapped struct {
	Done bool `json:"done"`
	// Held is the stored text, if that was not the one expected.
	Held string `json:"held"`
	// Name tells the user where the text is kept.
	Name string `json:"name"`
}

// Update implements [Store].
func (swap Swap) Update(ctx context.Context, change func(string) (string, error)) error {
	now, err := swap(ctx, "", "")
	for err == nil {
		var next string
		if next, err = change(now.Held); err != nil {
			return fmt.Errorf("%s: %w", now.Name, err)
		}
		if next == now.Held {
			return nil
		}
		if now, err = swap(ctx, now.Held, next); err == nil && now.Done {
			return nil
		}
	}
	return err
}

// Storage is where one program's breakpoints and watches are kept.
type Storage struct {
	Store Store
	// Drafts, if not nil, keeps the changes that Store could not take, until it can.
	Drafts Store
}

// A keeper merges the user's edits into one program's storage.
type keeper struct {
	Storage
	ctx context.Context

	// storing is held during a round trip to the storage, and guards the next two.
	storing sync.Mutex
	stored  Saved // what the store held when it was last read
	retry   *time.Timer

	// The model's mutex guards the rest.
	pending []edit
	problem error
}

// Keep takes the breakpoints and watches from a program's storage, and saves later changes there for
// as long as ctx lasts. The previous program's list is dropped; a list that had no storage yet is added.
// The error is also [Model.Unsaved].
func (m *Model) Keep(ctx context.Context, storage Storage) error {
	m.read(func() {
		k := &keeper{Storage: storage, ctx: ctx}
		if own := m.setup.saved(); m.keeper != nil {
			m.setup.become(Saved{})
		} else if len(own.Watches)+len(own.Breakpoints) > 0 || own.Checks.Any() {
			k.pending = []edit{{Add: own}}
		}
		m.keeper = k
	})
	m.watchesChanged()
	return m.Sync()
}

// Sync writes any unsaved changes, and takes up those that others have made to the storage.
func (m *Model) Sync() error {
	var k *keeper
	if m.read(func() { k = m.keeper }); k == nil {
		return nil
	}
	return m.sync(k)
}

// Unsaved says why changes to breakpoints and watches do not reach the store, or is nil if they do.
func (m *Model) Unsaved() (err error) {
	m.read(func() {
		if m.keeper != nil {
			err = m.keeper.problem
		}
	})
	return err
}

// save queues an edit that has been made to the list. It needs the model's mutex.
func (m *Model) save(e edit) {
	if k := m.keeper; k != nil {
		k.pending = append(k.pending, e)
		go func() { _ = m.sync(k) }() // The state shows a failure.
	}
}

func (m *Model) sync(k *keeper) error {
	k.storing.Lock()
	var edits []edit
	m.read(func() { edits = slices.Clone(k.pending) })
	// The last change is still written when its tab moves on to another program.
	saved, kept, err := k.merge(context.WithoutCancel(k.ctx), edits)
	if err != nil {
		err = k.explain(err, kept)
	}
	current, changed := false, false
	m.read(func() {
		newer := k.pending[len(edits):]
		if kept {
			k.pending = newer
		}
		if k.problem, current = err, m.keeper == k; current {
			changed = m.setup.become(applyAll(newer, saved))
		}
	})
	if k.retry != nil {
		k.retry.Stop()
	}
	if err != nil && k.ctx.Err() == nil && (current || !kept && len(edits) > 0) {
		k.retry = time.AfterFunc(retryStore, func() { _ = m.sync(k) })
	}
	k.storing.Unlock()

	if current {
		_ = m.arm(k.ctx) // Each breakpoint shows its own failure.
		m.notify(Change{Parts: Saving})
	}
	if changed {
		go m.followLoaded(k.ctx, false)
		m.watchesChanged()
	}
	return err
}

func (k *keeper) explain(cause error, kept bool) error {
	fate := "Changes last only while this window is open"
	if kept && k.Drafts != nil {
		fate = "Changes are kept in this browser meanwhile"
	}
	return fmt.Errorf("your breakpoints and watches are not being saved: %w. %s", cause, fate)
}

// merge applies drafts and new edits to the store, and returns the list that results. If the store
// fails, the edits join the drafts. kept says that the edits reached one or the other.
func (k *keeper) merge(ctx context.Context, edits []edit) (saved Saved, kept bool, err error) {
	draft := func() {
		if kept = k.changeDrafts(ctx, func(lines []string) []string { return append(lines, formatDrafts(edits)...) }); kept {
			edits = nil
		}
	}
	// Another tab may be merging the drafts, so an edit that follows them must queue behind them.
	if len(k.readDrafts(ctx)) > 0 {
		draft()
	}
	var drafts []string
	err = k.Store.Update(ctx, func(text string) (string, error) {
		stored, err := ParseSaved(text)
		if err != nil {
			return text, err
		}
		// Drafts are read after the store. If another tab merges them first, this write fails and is made again.
		k.stored, drafts = stored, k.readDrafts(ctx)
		if saved = applyAll(append(parseDrafts(drafts), edits...), stored); len(drafts)+len(edits) == 0 {
			return text, nil
		}
		if len(drafts) > 0 {
			saved.Merges++
		}
		data, err := json.Marshal(saved)
		return string(data), err
	})
	if err != nil {
		if !kept {
			draft()
		}
		return applyAll(append(parseDrafts(k.readDrafts(ctx)), edits...), k.stored), kept, err
	}
	if k.stored = saved; len(drafts) > 0 {
		// Another tab may have added drafts meanwhile, or have merged these too.
		k.changeDrafts(ctx, func(lines []string) []string {
			if len(lines) >= len(drafts) && slices.Equal(lines[:len(drafts)], drafts) {
				return lines[len(drafts):]
			}
			return lines
		})
	}
	return saved, true, nil
}

func (k *keeper) readDrafts(ctx context.Context) (drafts []string) {
	k.changeDrafts(ctx, func(lines []string) []string { drafts = lines; return lines })
	return drafts
}

// changeDrafts edits the drafts, which are one edit a line, and reports whether that worked.
func (k *keeper) changeDrafts(ctx context.Context, change func(lines []string) []string) bool {
	return k.Drafts != nil && k.Drafts.Update(ctx, func(text string) (string, error) {
		return strings.Join(change(slices.Collect(strings.Lines(text))), ""), nil
	}) == nil
}

func parseDrafts(lines []string) (edits []edit) {
	for _, line := range lines {
		if e := (edit{}); json.Unmarshal([]byte(line), &e) == nil {
			edits = append(edits, e)
		}
	}
	return edits
}

func formatDrafts(edits []edit) (lines []string) {
	for _, e := range edits {
		data, _ := json.Marshal(e) // It holds only strings and numbers.
		lines = append(lines, string(data)+"\n")
	}
	return lines
}
