//go:build !js

package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

func (*runner) assert(c call) (any, error) {
	var condition starlark.Value
	var message starlark.Value = starlark.String("")
	if err := c.unpack(&condition, &message); err != nil || condition.Truth() {
		return nil, err
	}
	return nil, assertionError(text(message), "")
}

func (*runner) assertEqual(c call) (any, error) {
	var got, want starlark.Value
	var message starlark.Value = starlark.String("")
	if err := c.unpack(&got, &want, &message); err != nil {
		return nil, err
	}
	if equal, err := starlark.EqualDepth(got, want, 2*maxDataDepth); err != nil || equal {
		return nil, err
	}
	return nil, assertionError(text(message), difference("", got, want))
}

func assertionError(parts ...string) error {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return errors.New(strings.Join(append([]string{"assertion failed"}, parts...), ": "))
}

// difference describes the first place at which two unequal values differ.
func difference(path string, got, want starlark.Value) string {
	differs := func(a, b starlark.Value) bool {
		equal, _ := starlark.EqualDepth(a, b, 2*maxDataDepth)
		return !equal
	}
	switch got := got.(type) {
	case *starlark.Dict:
		if want, ok := want.(*starlark.Dict); ok {
			for key, wanted := range want.Entries() {
				if found, has, _ := got.Get(key); has && differs(found, wanted) {
					return difference(path+"["+key.String()+"]", found, wanted)
				}
			}
		}
	case *starlark.List:
		if want, ok := want.(*starlark.List); ok && want.Len() == got.Len() {
			for i := range got.Len() {
				if differs(got.Index(i), want.Index(i)) {
					return difference(fmt.Sprintf("%s[%d]", path, i), got.Index(i), want.Index(i))
				}
			}
		}
	}
	if path != "" {
		path = "at " + path + ", "
	}
	if got.Type() == "Value" && want.Type() != "Value" {
		return fmt.Sprintf("%sgot the Value %s, want %s; its .data or .text can be compared", path, got, want)
	}
	return fmt.Sprintf("%sgot %s, want %s", path, got, want)
}

func (*runner) exit(c call) (any, error) {
	status := 0
	if err := c.unpack(&status); err != nil || status == 0 {
		return nil, cmp.Or(err, errDone)
	}
	if status != 1 {
		return nil, fmt.Errorf("exit: the status is 0 or 1, not %d", status)
	}
	return nil, ErrFailed
}
