package library

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// formatZig knows Zig's types as its LLVM back end describes them. That gives an optional
// pointer or slice the type of a plain one, and errors their numbers but not their names.
func formatZig(v *Value) *Content {
	t := v.Type.Underlying()
	switch name := t.Entry.Name(); {
	case t.Kind == debuginfo.KindBase && name == "void":
		return dwarfeval.TextContent("{}")
	case t.Kind == debuginfo.KindBase && name == "anyerror":
		return zigError(v, "")
	case t.Kind != debuginfo.KindStruct:
		return nil
	case strings.HasPrefix(name, "[") && hasMembers(t, "ptr", "len"):
		return zigSlice(v)
	case len(t.Members()) > 0 && t.Members()[0].Name == "0":
		return zigTuple(v)
	}
	if format := zigWrapperFormatter(t); format != nil {
		return format(v)
	}
	return nil
}

// zigWrapperFormatter gives the formatter of a type that stands for another value, or nil.
func zigWrapperFormatter(t *debuginfo.Type) formatter {
	switch name := t.Entry.Name(); {
	case strings.HasPrefix(name, "?") && hasMembers(t, "data", "some"):
		return zigOptional
	case strings.Contains(name, "!") && hasMembers(t, "tag", "value") && zigMember(t, "tag").Entry.Name() == "anyerror":
		return zigErrorUnion
	case hasMembers(t, "tag", "payload") && zigMember(t, "payload").Entry.Name() == name+":Payload":
		return zigTaggedUnion
	case strings.HasPrefix(name, "array_list.") && hasMembers(t, "items", "capacity"):
		return holding("items")
	}
	return nil
}

// zigMember gives the type of a direct member, or Void.
func zigMember(t *debuginfo.Type, name string) *debuginfo.Type {
	for _, m := range t.Members() {
		if m.Name == name {
			return m.Type
		}
	}
	return debuginfo.Void
}

func hasMembers(t *debuginfo.Type, first, second string) bool {
	return zigMember(t, first) != debuginfo.Void && zigMember(t, second) != debuginfo.Void
}

func zigSlice(v *Value) *Content {
	pointer := v.Field("ptr")
	if address, err := pointer.Uint(); err == nil && address == 0 {
		return dwarfeval.NullContent("null")
	}
	if pointer.Type.Elem().Entry.Name() == "u8" {
		return counted(dwarfeval.StringContent, pointer, v.Field("len"))
	}
	return counted(dwarfeval.SliceContent, pointer, v.Field("len"))
}

func zigTuple(v *Value) *Content {
	var fields []*Value
	for _, m := range v.Type.Underlying().Members() {
		fields = append(fields, v.FieldOf(m))
	}
	return dwarfeval.TupleContent("", fields)
}

func zigOptional(v *Value) *Content {
	switch some, err := v.Field("some").Uint(); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case some == 0:
		return dwarfeval.NullContent("null")
	case some > 1:
		return dwarfeval.ErrorContent(errUndefined)
	}
	return dwarfeval.InnerContent(v.Field("data"))
}

var errUndefined = errors.New("undefined, or damaged: its tag names no variant")

func zigErrorUnion(v *Value) *Content {
	if code, err := v.Field("tag").Uint(); err == nil && code == 0 {
		return dwarfeval.InnerContent(v.Field("value"))
	}
	set, _, _ := strings.Cut(v.Type.Underlying().Entry.Name(), "!")
	return zigError(v.Field("tag"), set)
}

// zigError shows an error by name if its set, such as error{OutOfMemory}, has no other.
func zigError(v *Value, set string) *Content {
	code, err := v.Uint()
	names, listed := strings.CutPrefix(set, "error{")
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case code == 0:
		return dwarfeval.TextContent("no error")
	case code == 0xaaaa:
		return dwarfeval.ErrorContent(errUndefined)
	case listed && !strings.Contains(names, ","):
		return dwarfeval.EmptyContent("error." + strings.TrimSuffix(names, "}"))
	}
	return dwarfeval.EmptyContent(fmt.Sprintf("error #%d", code))
}

func zigTaggedUnion(v *Value) *Content {
	tag := v.Field("tag")
	name, err := tag.PlainText()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	if payload := v.Field("payload", name); payload.Exists() {
		return dwarfeval.TupleContent(name, []*Value{payload})
	}
	for _, enumerator := range tag.Type.Underlying().Enumerators() {
		if enumerator.Name == name {
			return dwarfeval.TextContent(name)
		}
	}
	return dwarfeval.ErrorContent(errUndefined)
}
