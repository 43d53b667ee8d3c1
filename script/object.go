//go:build !js

package script

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// class binds a Go type to Starlark, and documents it.
type class struct {
	name, doc string
	goType    reflect.Type
	members   []member
}

// member is a method or, if its signature has no parentheses, an attribute.
type member struct {
	signature, doc string
	run            func(self any, c call) (any, error)
}

func method[T any](signature, doc string, run func(T, call) (any, error)) member {
	return member{signature, doc, func(self any, c call) (any, error) { return run(self.(T), c) }}
}

// field is an attribute that cannot fail.
func field[T any](name, doc string, get func(T) any) member {
	return method(name, doc, func(self T, _ call) (any, error) { return get(self), nil })
}

func (m member) name() string {
	name, _, _ := strings.Cut(m.signature, "(")
	return name
}

// parameters lists the names in the signature as starlark.UnpackArgs takes them.
func (m member) parameters() []string {
	_, list, _ := strings.Cut(strings.TrimSuffix(m.signature, ")"), "(")
	var names []string
	for _, parameter := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, _, optional := strings.Cut(parameter, "=")
		if optional {
			name += "??" // None stands for the default.
		}
		names = append(names, name)
	}
	return names
}

// call holds the arguments of one call.
type call struct {
	*runner
	member member
	args   starlark.Tuple
	kwargs []starlark.Tuple
}

// unpack stores the arguments, in the order of the signature.
func (c call) unpack(targets ...any) error {
	var pairs []any
	for i, name := range c.member.parameters() {
		pairs = append(pairs, name, targets[i])
	}
	return starlark.UnpackArgs(c.member.name(), c.args, c.kwargs, pairs...)
}

// object is a Go value as a script sees it.
type object struct {
	runner *runner
	class  *class
	self   any
}

func (o *object) Type() string          { return o.class.name }
func (o *object) Freeze()               {}
func (o *object) Truth() starlark.Bool  { return true }
func (o *object) Hash() (uint32, error) { return 0, fmt.Errorf("a %s cannot be a key", o.class.name) }

func (o *object) String() string {
	switch self := o.self.(type) {
	case *debugger.Frame:
		return view.Frame(self.Position).String()
	case debugger.Position:
		return view.Frame(self).String()
	case *debugger.Allocations:
		return view.BlocksTotal(*self) + " from " + view.OwnFrame(self.Frames).String()
	case *debugger.Stop:
		return fmt.Sprintf("%s in %s", self.Reason, o.runner.convert(focusOf(self)))
	case *debugger.Thread:
		return self.Name
	case fmt.Stringer:
		return self.String()
	}
	return "<" + o.class.name + ">"
}

func (o *object) CompareSameType(op syntax.Token, other starlark.Value, _ int) (bool, error) {
	if op != syntax.EQL && op != syntax.NEQ {
		return false, fmt.Errorf("a %s has no order", o.class.name)
	}
	return (o.self == other.(*object).self) == (op == syntax.EQL), nil
}

func (o *object) AttrNames() (names []string) {
	for _, m := range o.class.members {
		names = append(names, m.name())
	}
	return names
}

func (o *object) Attr(name string) (starlark.Value, error) {
	i := slices.IndexFunc(o.class.members, func(m member) bool { return m.name() == name })
	if i < 0 {
		return nil, nil // Starlark says so, and suggests a name.
	}
	m := o.class.members[i]
	run := func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		c := call{o.runner, m, args, kwargs}
		if c.aborted != nil {
			return nil, c.aborted
		}
		if len(m.parameters()) == 0 {
			if err := c.unpack(); err != nil {
				return nil, err
			}
		}
		result, err := m.run(o.self, c)
		if err != nil {
			return nil, err
		}
		return o.runner.convert(result), nil
	}
	if m.signature == name {
		return run(nil, nil, nil, nil)
	}
	return starlark.NewBuiltin(name, run), nil
}

// convert gives the result of a binding, or decoded JSON, as a Starlark value.
func (r *runner) convert(result any) starlark.Value {
	switch result := result.(type) {
	case nil:
		return starlark.None
	case starlark.Value:
		return result
	case []byte:
		return starlark.Bytes(result)
	case *big.Int:
		return starlark.MakeBigInt(result)
	case float64: // JavaScript has no integers of its own.
		if result == math.Trunc(result) && math.Abs(result) <= 1<<53 {
			return starlark.MakeInt64(int64(result))
		}
		return starlark.Float(result)
	case map[string]any:
		dict := starlark.NewDict(len(result))
		for _, key := range slices.Sorted(maps.Keys(result)) {
			_ = dict.SetKey(starlark.String(key), r.convert(result[key])) // A string is a valid key.
		}
		return dict
	}
	return r.convertKind(reflect.ValueOf(result))
}

func (r *runner) convertKind(v reflect.Value) starlark.Value {
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
		return starlark.None
	case r.classes[v.Type()] != nil:
		return &object{r, r.classes[v.Type()], v.Interface()}
	case v.Kind() == reflect.Pointer:
		return r.convertKind(v.Elem())
	case v.Kind() == reflect.Slice:
		items := make([]starlark.Value, v.Len())
		for i := range items {
			items[i] = r.convert(v.Index(i).Interface())
		}
		return starlark.NewList(items)
	case v.Kind() == reflect.Bool:
		return starlark.Bool(v.Bool())
	case v.CanInt():
		return starlark.MakeInt64(v.Int())
	case v.CanUint():
		return starlark.MakeUint64(v.Uint())
	}
	return starlark.String(v.String())
}

// words is a list argument whose numbers count as text.
type words []string

func (w *words) Unpack(v starlark.Value) error {
	list, ok := v.(starlark.Iterable)
	if !ok {
		return fmt.Errorf("got %s, want a list", v.Type())
	}
	for item := range starlark.Elements(list) {
		*w = append(*w, text(item))
	}
	return nil
}

// text is Starlark's str.
func text(v starlark.Value) string {
	if s, ok := starlark.AsString(v); ok {
		return s
	}
	return v.String()
}
