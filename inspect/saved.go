package inspect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
)

const savedVersion = 1

// Saved is what the user has set up, in the form that is stored as JSON.
type Saved struct {
	Version     int               `json:"version,omitempty"`
	Watches     []string          `json:"watches,omitempty"`
	Breakpoints []SavedBreakpoint `json:"breakpoints,omitempty"`
	Checks      debugger.Checks   `json:"checks,omitzero"`
	// Merges counts the times that drafts were merged in, so that the text changes even if they cancel out.
	Merges int `json:"merges,omitempty"`
}

// SavedBreakpoint is a breakpoint, with what is needed to find its line again after a rebuild.
type SavedBreakpoint struct {
	debugger.BreakpointSpec
	Statement Statement `json:"statement,omitzero"`
}

// ParseSaved reads stored text, which is empty if nothing was saved.
func ParseSaved(text string) (saved Saved, err error) {
	if err := Decode(text, savedVersion, &saved, &saved.Version); err != nil {
		return Saved{}, err
	}
	return saved, nil
}

// Decode reads stored JSON into a value, of which version is a field. It refuses a version above newest.
func Decode(text string, newest int, into any, version *int) error {
	if text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); text == "" {
		return nil
	}
	// A newer format may not decode, but its version still does, and is the better reason.
	err := json.Unmarshal([]byte(text), into)
	if *version > newest {
		return fmt.Errorf("a newer wasmscope wrote it (format %d), so update to use it", *version)
	}
	if err != nil {
		return fmt.Errorf("it is damaged (%w), so mend or delete it", err)
	}
	return nil
}

// An edit is one change to what is saved. Only edits are written, never a whole list, so that those
// of several tabs and processes add up. Each addition takes the place of the removal with its index.
type edit struct {
	Remove Saved `json:"remove,omitzero"`
	Add    Saved `json:"add,omitzero"`
	// Automatic marks a change that the user did not make. It leaves alone any breakpoint that has
	// since been changed or removed elsewhere.
	Automatic bool `json:"automatic,omitempty"`
}

func (e edit) applyTo(saved Saved) Saved {
	sameSpec := func(a, b SavedBreakpoint) bool { return a.BreakpointSpec == b.BreakpointSpec }
	isMeant := sameSpec
	if e.Automatic {
		isMeant = equal
	}
	return Saved{
		Version:     savedVersion,
		Watches:     distinct(replace(saved.Watches, e.Remove.Watches, e.Add.Watches, equal, true), equal),
		Breakpoints: distinct(replace(saved.Breakpoints, e.Remove.Breakpoints, e.Add.Breakpoints, isMeant, !e.Automatic), sameSpec),
		Checks:      union(without(saved.Checks, e.Remove.Checks), e.Add.Checks),
		Merges:      saved.Merges,
	}
}

func equal[T comparable](a, b T) bool { return a == b }

// replace returns a list in which removed[i] has become added[i], or has gone if there is no added[i]. With
// addRest, all of added are also appended, so that none is lost if what it replaces has gone already.
func replace[T any](list, removed, added []T, same func(a, b T) bool, addRest bool) (result []T) {
	for _, element := range list {
		if i := slices.IndexFunc(removed, func(r T) bool { return same(r, element) }); i < 0 {
			result = append(result, element)
		} else if i < len(added) {
			result = append(result, added[i])
		}
	}
	if addRest {
		result = append(result, added...) // The caller drops the repeats.
	}
	return result
}

// distinct keeps the first of equal elements.
func distinct[T any](list []T, same func(a, b T) bool) (result []T) {
	for _, element := range list {
		if !slices.ContainsFunc(result, func(kept T) bool { return same(kept, element) }) {
			result = append(result, element)
		}
	}
	return result
}

func applyAll(edits []edit, saved Saved) Saved {
	for _, e := range edits {
		saved = e.applyTo(saved)
	}
	return saved
}
