package library

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// rustWrapperFormatter gives the formatter of a library type that stands for one value, or nil.
func rustWrapperFormatter(path string) formatter {
	switch path {
	case "alloc::rc::Rc", "alloc::rc::Weak", "alloc::sync::Arc", "alloc::sync::Weak":
		return rustShared
	case "core::cell::Cell", "core::cell::RefCell", "core::cell::UnsafeCell", "core::mem::manually_drop::ManuallyDrop":
		return holding("value")
	case "core::cell::once::OnceCell":
		return holding("inner")
	case "std::sync::once_lock::OnceLock", "std::sync::lazy_lock::LazyLock":
		return rustOnce
	case "core::cell::Ref", "core::cell::RefMut":
		return func(v *Value) *Content { return rustTarget(v.Field("value")) }
	case "core::num::nonzero::NonZero", "core::mem::maybe_dangling::MaybeDangling":
		return holding("__0")
	case "core::pin::Pin", "core::ptr::non_null::NonNull", "core::ptr::unique::Unique":
		return holding("pointer", "__pointer")
	case "alloc::collections::binary_heap::BinaryHeap":
		return holding("data")
	}
	switch {
	case strings.HasPrefix(path, "std::sync::") && (strings.HasSuffix(path, "::Mutex") || strings.HasSuffix(path, "::RwLock")):
		return holding("data")
	case strings.HasPrefix(path, "std::sync::") && strings.HasSuffix(path, "::MutexGuard"),
		strings.HasPrefix(path, "std::sync::") && strings.HasSuffix(path, "::RwLockWriteGuard"):
		return rustGuard
	case strings.HasPrefix(path, "std::sync::") && strings.HasSuffix(path, "::RwLockReadGuard"):
		return func(v *Value) *Content { return rustTarget(v.Field("data")) }
	case strings.HasPrefix(path, "core::num::niche_types::"):
		return holding("__0")
	case strings.HasPrefix(path, "core::sync::atomic::Atomic"):
		return rustAtomic
	}
	return nil
}

// holding formats a type as its member that has the first of the names to exist.
func holding(names ...string) formatter {
	return func(v *Value) *Content {
		inner := firstField(v, names...)
		if !inner.Exists() {
			return nil
		}
		if rustPath(inner.Type) == "core::cell::UnsafeCell" {
			inner = inner.Field("value")
		}
		return dwarfeval.InnerContent(inner)
	}
}

// rustOnce shows a OnceLock as an Option, like a OnceCell, and a LazyLock as what it holds. With
// threads the state is a number whose meaning differs between releases, so those are left raw.
func rustOnce(v *Value) *Content {
	state, stored := v.Field("once", "inner", "state").Unwrap(), firstField(v, "value", "data")
	if state.Type.Underlying().Kind != debuginfo.KindEnum || !stored.Exists() {
		return nil
	}
	isLazy, value := v.Field("data").Exists(), stored.As(templateType(v.Type, 0))
	switch name, err := state.PlainText(); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case name == "Complete" && isLazy:
		return dwarfeval.InnerContent(value)
	case name == "Complete":
		return dwarfeval.TupleContent("Some", []*Value{value.Named("0")})
	case state.Kind() != dwarfeval.KindSymbol:
		return nil
	case isLazy:
		return dwarfeval.EmptyContent("(not initialised)")
	}
	return dwarfeval.NullContent("None")
}

// rustGuard stands for what its lock protects.
func rustGuard(v *Value) *Content {
	lock := v.Field("lock")
	if !lock.Exists() {
		return nil
	}
	if protected := lock.Deref(); protected.Shape() == dwarfeval.Wrapper {
		return dwarfeval.InnerContent(protected.Deref())
	}
	return dwarfeval.InnerContent(lock)
}

// rustTarget stands for what a NonNull points to.
func rustTarget(nonNull *Value) *Content {
	switch pointer := rustPointer(nonNull); {
	case !pointer.Exists():
		return nil
	case isFatPointer(pointer.Type):
		return dwarfeval.InnerContent(pointer)
	default:
		return dwarfeval.InnerContent(pointer.Deref())
	}
}

// rustAtomic reads Atomic<T>, and AtomicU32 and its like, which it has replaced.
func rustAtomic(v *Value) *Content {
	stored := descend(firstField(v, "v", "p"), "value", "__0")
	switch t := templateType(v.Type, 0); {
	case !stored.Exists():
		return nil
	case strings.HasSuffix(rustPath(v.Type), "AtomicBool"):
		return dwarfeval.InnerContent(stored.As(debuginfo.NewBase("bool", debuginfo.EncodingBoolean, 1)))
	case strings.HasSuffix(rustPath(v.Type), "::Atomic") && t != debuginfo.Void:
		return dwarfeval.InnerContent(stored.As(t))
	}
	return dwarfeval.InnerContent(stored)
}
