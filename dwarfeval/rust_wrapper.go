package dwarfeval

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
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
	case "core::cell::Ref", "core::cell::RefMut":
		return func(v *Value) *content { return rustTarget(v.member("value")) }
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
		return func(v *Value) *content { return rustTarget(v.member("data")) }
	case strings.HasPrefix(path, "core::num::niche_types::"):
		return holding("__0")
	case strings.HasPrefix(path, "core::sync::atomic::Atomic"):
		return rustAtomic
	}
	return nil
}

// holding formats a type as its member that has the first of the names to exist.
func holding(names ...string) formatter {
	return func(v *Value) *content {
		inner := v.first(names...)
		if !inner.exists() {
			return nil
		}
		if rustPath(inner.Type) == "core::cell::UnsafeCell" {
			inner = inner.member("value")
		}
		return innerContent(inner)
	}
}

// rustGuard stands for what its lock protects.
func rustGuard(v *Value) *content {
	lock := v.member("lock")
	if !lock.exists() {
		return nil
	}
	if protected := lock.Deref(); protected.Shape() == Wrapper {
		return innerContent(protected.Deref())
	}
	return innerContent(lock)
}

// rustTarget stands for what a NonNull points to.
func rustTarget(nonNull *Value) *content {
	switch pointer := rustPointer(nonNull); {
	case !pointer.exists():
		return nil
	case isFatPointer(pointer.Type):
		return innerContent(pointer)
	default:
		return innerContent(pointer.Deref())
	}
}

// rustAtomic reads Atomic<T>, and AtomicU32 and its like, which it has replaced.
func rustAtomic(v *Value) *content {
	stored := v.first("v", "p").descend("value", "__0")
	switch t := templateType(v.Type, 0); {
	case !stored.exists():
		return nil
	case strings.HasSuffix(rustPath(v.Type), "AtomicBool"):
		return innerContent(stored.As(debuginfo.NewBase("bool", debuginfo.EncodingBoolean, 1)))
	case strings.HasSuffix(rustPath(v.Type), "::Atomic") && t != debuginfo.Void:
		return innerContent(stored.As(t))
	}
	return innerContent(stored)
}
