package dwarfeval_test

import (
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

func TestOnlyRealDefaultArgumentsAreLeftOut(t *testing.T) {
	spell := strings.NewReplacer("$", "std::__2::", "@", "alloc::alloc::Global", "#", "std::hash::random::RandomState")
	for name, want := range map[string]string{
		"$pair<int, $less<int> >":       "std::pair<int, std::less<int>>",
		"$tuple<int, $allocator<int> >": "std::tuple<int, std::allocator<int>>",
		"$map<int, $less<int>, $less<int>, $allocator<$pair<const int, $less<int> > > >": "std::map<int, std::less<int>>",
		"$map<char *, int, $less<char *>, $allocator<$pair<char *const, int> > >":        "std::map<char *, int>",
		"$set<int, $greater<int>, $allocator<int> >":                                     "std::set<int, std::greater<int>>",
		"$set<int, $hash<int>, $allocator<int> >":                                        "std::set<int, std::hash<int>>",
		"mine::std::vector<int, $allocator<int> >":                                       "mine::std::vector<int, std::allocator<int>>",
		"const $vector<void (*)(int, int), $allocator<void (*)(int, int)> > &":           "const std::vector<void (*)(int, int)> &",
		"void (*)($basic_string<char, $char_traits<char>, $allocator<char> >)":           "void (*)(std::string)",
		"&[alloc::vec::Vec<(u8, @), @>]":                                                 "&[Vec<(u8, @)>]",
		"core::result::Result<u8, #>":                                                    "Result<u8, #>",
		"std::collections::hash::map::HashMap<u8, #, #, @>":                              "HashMap<u8, #>",
	} {
		if got := dwarfeval.SourceName(spell.Replace(name)); got != spell.Replace(want) {
			t.Errorf("%s\n got %s\nwant %s", name, got, want)
		}
	}
}
