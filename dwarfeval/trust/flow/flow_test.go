package flow

import (
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// Each function has an "i32.const 77" where it is examined.
const text = `(module
  (import "env" "outside" (func $outside (param i32)))
  (global $stack (mut i32) (i32.const 1024))
  (memory 1)
  (tag $oops)
  (func (export "write after") (param i32)
    (drop (i32.const 77)) (local.set 0 (i32.const 1)))
  (func (export "write in the other arm") (param i32)
    (if (local.get 0) (then (local.set 0 (i32.const 1))) (else (drop (i32.const 77)))))
  (func (export "write in one arm") (param i32)
    (if (local.get 0) (then (local.set 0 (i32.const 1)))) (drop (i32.const 77)))
  (func (export "write, then return") (param i32)
    (block $out (br_if $out (local.get 0)) (local.set 0 (i32.const 1)) (return)) (drop (i32.const 77)))
  (func (export "write later in a loop") (param i32)
    (loop $again (drop (i32.const 77)) (br_if $again (local.tee 0 (i32.const 1)))))
  (func (export "write, then br_table") (param i32)
    (block $a (block $b (local.set 0 (i32.const 1)) (br_table $b $a (local.get 0))) (return)) (drop (i32.const 77)))
  (func (export "write before a throw") (param i32)
    (try (do (try (do (local.set 0 (i32.const 1)) (call $outside (i32.const 0))) (catch $oops)) (return))
      (catch_all (drop (i32.const 77)))))
  (func (export "write after the last throw") (param i32)
    (try (do (call $outside (i32.const 0)) (local.set 0 (i32.const 1))) (catch_all (drop (i32.const 77)))))

  (func $ignores (export "ignores") (param i32) (drop (local.get 0)))
  (func (export "reads only its own write") (param i32) (local.set 0 (i32.const 1)) (call $outside (local.get 0)))
  (func (export "hands on to be ignored") (param i32) (call $ignores (local.get 0)))
  (func $self (export "hands on to itself") (param i32) (call $self (local.get 0)))
  (func (export "hands on to an import") (param i32) (call $outside (local.get 0)))
  (func $loads (export "loads") (param i32) (call $outside (i32.load16_u offset=2 (local.get 0))))
  (func (export "hands on to be loaded") (param i32)
    (i32.store (local.get 0) (i32.const 0)) (call $loads (i32.add (local.get 0) (i32.const 8))))

  (func (export "frame") (local i32)
    (global.set $stack (local.tee 0 (i32.sub (global.get $stack) (i32.const 16)))) (drop (i32.const 77)))
  (func (export "frame to come") (local i32)
    (drop (i32.const 77)) (local.set 0 (i32.sub (global.get $stack) (i32.const 16))))
  (func (export "frame reused") (local i32)
    (local.set 0 (i32.sub (global.get $stack) (i32.const 16)))
    (local.set 0 (i32.sub (local.get 0) (i32.const 4))) (drop (i32.const 77)))
  (func (export "frame moved") (local i32 i32)
    (local.set 1 (local.tee 0 (i32.add (global.get $stack) (i32.const -64))))
    (loop $again (local.set 0 (i32.const 1)) (drop (i32.const 77)) (br_if $again (local.get 0))))
  (func (export "frame in one arm") (local i32)
    (local.set 0 (i32.sub (global.get $stack) (i32.const 16)))
    (if (i32.load (local.get 0)) (then (local.set 0 (i32.const 1)))) (drop (i32.const 77)))
  (func (export "no frame") (local i32)
    (local.set 0 (i32.add (global.get $stack) (i32.const 12))) (drop (i32.const 77))))`

func build(t testing.TB) []byte {
	return fixture.Read(t, fixture.BuildFiles(t, map[string]string{"a.wat": text}, "wasm-opt -all a.wat -o a.wasm"), "a.wasm")
}

func exported(t *testing.T, name string) (f *Function, marker objfile.CodeOffset) {
	t.Helper()
	wasm, err := objfile.OpenWasm(objfile.FromBytes(build(t)))
	if err != nil {
		t.Fatal(err)
	}
	declared, _ := wasm.Interface()
	export := declared.Exports[slices.IndexFunc(declared.Exports, func(e objfile.Export) bool { return e.Name == name })]
	if f, err = NewModule(wasm).callee(uint64(export.Index)); err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(f.code, func(in instruction) bool { return in.op == objfile.OpI32Const && in.immediate == 77 })
	return f, f.offsetOf(node(max(at, 0)))
}

func TestWritesThatReach(t *testing.T) {
	for name, want := range map[string]bool{
		"write after": true, "write in the other arm": true, "write, then return": true, "write after the last throw": true,
		"write in one arm": false, "write later in a loop": false, "write, then br_table": false, "write before a throw": false,
	} {
		if f, marker := exported(t, name); f.Untouched(0, marker) != want {
			t.Errorf("%s: untouched is %v", name, !want)
		}
	}
}

func TestUseOfAParameter(t *testing.T) {
	for name, want := range map[string]bool{
		"ignores": false, "reads only its own write": false, "hands on to be ignored": false, "hands on to itself": false,
		"hands on to an import": true, "loads": true, "write in one arm": true,
	} {
		if f, _ := exported(t, name); f.Uses(0) != want {
			t.Errorf("%s: uses is %v", name, !want)
		}
	}
	if f, _ := exported(t, "hands on to be loaded"); !slices.Equal(f.Loads(0), []Span{{10, 2}}) {
		t.Errorf("loads are %v", f.Loads(0))
	}
}

func TestFrameBase(t *testing.T) {
	for name, want := range map[string]int{"frame": 0, "frame to come": -1, "frame reused": -1, "no frame": -1, "frame moved": 1, "frame in one arm": -1} {
		f, marker := exported(t, name)
		frame, _ := f.Frame()
		got := -1
		if local, held := f.Holder(frame.Base, marker); held {
			got = int(local)
		}
		if got != want {
			t.Errorf("%s: the frame base is in local %d, want %d", name, got, want)
		}
	}
}

func FuzzCode(f *testing.F) {
	f.Add(build(f))
	f.Fuzz(func(t *testing.T, module []byte) {
		wasm, err := objfile.OpenWasm(objfile.FromBytes(module))
		if err != nil {
			return
		}
		m := NewModule(wasm)
		bodies, _ := wasm.Bodies()
		always := func(objfile.CodeOffset) bool { return true }
		for _, body := range bodies {
			f, err := m.FunctionAt(body.Start)
			if err != nil {
				continue
			}
			middle := (body.Start + body.End) / 2
			f.Uses(0)
			f.Loads(0)
			f.Numbering()
			frame, _ := f.Frame()
			f.Holder(frame.Base, middle)
			f.Saved(frame.Base)
			f.Before(middle, nil)
			for _, access := range f.Accesses(frame.Base, 64) {
				f.CalleeAccesses(access)
				f.IsKeptInLocal(access)
			}
			f.OperandStays(0, middle, always)
			f.AwaitsArgument(frame.Base, 8, body.Start)
			if !f.IsAsyncified() && f.Untouched(0, middle) != (len(f.Overwrites(0, middle, always)) == 0) {
				t.Fatal("Untouched and Overwrites disagree")
			}
		}
	})
}
