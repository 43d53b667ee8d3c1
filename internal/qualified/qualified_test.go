package qualified_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/internal/qualified"
)

// parts are spelt as clang, rustc and the demanglers spell them, each with its stem.
var parts = map[string]string{
	"plain": "plain", "operators": "operators", "(anonymous namespace)": "(anonymous namespace)", "{impl#0}": "{impl#0}",
	"map<a::B, c::D<e::F> >": "map", "call<fn(a::B) -> c::D>": "call", "Less<(1 > 2)>": "Less", "Letter<'>'>": "Letter",
	"Method<&A::operator<<>": "Method", "{closure#0}<a::B>": "{closure#0}",
	"operator<": "operator<", "operator<<": "operator<<", "operator<=>": "operator<=>", "operator->": "operator->", "operator>": "operator>",
	"operator<<a::B>": "operator<", "operator<<<a::B>": "operator<<", "operator<< <a::B>": "operator<<", "operator()<a::B>": "operator()",
	"operator-<a::B>": "operator-",
}

func TestNamesComeApartAsTheyWereJoined(t *testing.T) {
	var known []string
	for part := range parts {
		known = append(known, part)
	}
	slices.Sort(known)
	rapid.Check(t, func(t *rapid.T) {
		joined := rapid.SliceOfN(rapid.SampledFrom(known), 1, 5).Draw(t, "parts")
		name, last := strings.Join(joined, "::"), joined[len(joined)-1]
		var stems []string
		for _, part := range joined {
			stems = append(stems, parts[part])
		}
		if got := qualified.Parts(name); !slices.Equal(got, joined) {
			t.Errorf("parts of %s: %q", name, got)
		}
		if scope, own := qualified.CutLast(name); own != last || scope != strings.Join(joined[:len(joined)-1], "::") {
			t.Errorf("%s was cut into %s and %s", name, scope, own)
		}
		if got := qualified.Stem([]byte(last)); string(got) != parts[last] {
			t.Errorf("stem of %s: %s", last, got)
		}
		if got := qualified.WithoutArguments(name); got != strings.Join(stems, "::") {
			t.Errorf("%s without arguments: %s", name, got)
		}
		if got := qualified.WithoutSignature("a::B<int> const& " + name + "(int (*)(c::D), char) const"); got != name {
			t.Errorf("%s without its signature: %s", name, got)
		}
	})
}

func TestSignatures(t *testing.T) {
	for name, want := range map[string]string{
		"main": "main", "operator new(unsigned long)": "operator new", "A::operator()": "A::operator()",
		"A::operator std::function<void (int)>() const": "A::operator std::function<void (int)>",
		"f(int)::Local::g()":                            "f(int)::Local::g",
		"A::f() const::$_0::operator()(int) const":      "A::f() const::$_0::operator()",
		"<(A, B) as core::fmt::Debug>::fmt":             "<(A, B) as core::fmt::Debug>::fmt",
	} {
		if got := qualified.WithoutSignature(name); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestImplementations(t *testing.T) {
	for part, want := range map[string][2]string{
		"<a::T as b::Trait<u8>>": {"a::T", "b::Trait<u8>"}, "<<A as B>::C as D>": {"<A as B>::C", "D"},
		"<impl a::Trait for u8>": {"u8", "a::Trait"}, "<impl u8>": {"u8", ""}, "<a::T>": {"a::T", ""}, "Vec<u8>": {},
	} {
		if self, trait := qualified.Implementation(part); [2]string{self, trait} != want {
			t.Errorf("%s: got %s and %s", part, self, trait)
		}
	}
}

func FuzzName(f *testing.F) {
	for part := range parts {
		f.Add("a::" + part + "::b(int)")
	}
	f.Fuzz(func(t *testing.T, name string) {
		scope, last := qualified.CutLast(name)
		all := qualified.Parts(name)
		if !strings.HasPrefix(name, scope) || !qualified.EndsIn(name, last) || all[len(all)-1] != strings.TrimSpace(last) {
			t.Errorf("%q was cut into %q and %q, but split into %q", name, scope, last, all)
		}
		if !strings.Contains(name, qualified.WithoutSignature(name)) || !strings.HasPrefix(last, qualified.Stem(last)) {
			t.Errorf("a part of %q is not in it", name)
		}
		if len(qualified.WithoutArguments(name)) > len(name) {
			t.Errorf("%q grew", name)
		}
		qualified.Implementation(name)
		qualified.Arguments(name)
	})
}
