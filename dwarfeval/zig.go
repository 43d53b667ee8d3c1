package dwarfeval

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// formatZig knows Zig's types as its LLVM back end describes them. That gives an optional
// pointer or slice the type of a plain one, and errors their numbers but not their names.
func formatZig(v *Value) *content {
	t := v.Type.Underlying()
	switch name := t.Entry.Name(); {
	case t.Kind == debuginfo.KindBase && name == "void":
		return textContent("{}")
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

func zigSlice(v *Value) *content {
	pointer := v.member("ptr")
	if address, err := pointer.Uint(); err == nil && address == 0 {
		return nullContent("null")
	}
	if pointer.Type.Elem().Entry.Name() == "u8" {
		return counted(stringContent, pointer, v.member("len"))
	}
	return counted(sliceContent, pointer, v.member("len"))
}

func zigTuple(v *Value) *content {
	var fields []*Value
	for _, m := range v.Type.Underlying().Members() {
		fields = append(fields, v.field(m))
	}
	return tupleContent("", fields)
}

func zigOptional(v *Value) *content {
	switch some, err := v.member("some").Uint(); {
	case err != nil:
		return errorContent(err)
	case some == 0:
		return nullContent("null")
	case some > 1:
		return errorContent(errUndefined)
	}
	return innerContent(v.member("data"))
}

var errUndefined = errors.New("undefined, or damaged: its tag names no variant")

func zigErrorUnion(v *Value) *content {
	if code, err := v.member("tag").Uint(); err == nil && code == 0 {
		return innerContent(v.member("value"))
	}
	set, _, _ := strings.Cut(v.Type.Underlying().Entry.Name(), "!")
	return zigError(v.member("tag"), set)
}

// zigError shows an error by name if its set, such as error{OutOfMemory}, has no other.
func zigError(v *Value, set string) *content {
	code, err := v.Uint()
	names, listed := strings.CutPrefix(set, "error{")
	switch {
	case err != nil:
		return errorContent(err)
	case code == 0:
		return textContent("no error")
	case code == 0xaaaa:
		return errorContent(errUndefined)
	case listed && !strings.Contains(names, ","):
		return emptyContent("error." + strings.TrimSuffix(names, "}"))
	}
	return emptyContent(fmt.Sprintf("error #%d", code))
}

func zigTaggedUnion(v *Value) *content {
	tag := v.member("tag")
	name, err := tag.Text()
	if err != nil {
		return errorContent(err)
	}
	if payload := v.member("payload", name); payload.exists() {
		return tupleContent(name, []*Value{payload})
	}
	for _, enumerator := range tag.Type.Underlying().Enumerators() {
		if enumerator.Name == name {
			return textContent(name)
		}
	}
	return errorContent(errUndefined)
}
