package expr

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// maxGuessedNames bounds the names for which CheckCondition tries both meanings.
const maxGuessedNames = 8

// CheckCondition says what is wrong with a condition that no program could make sense of. It needs no
// frame, so it accepts whatever some language would, with some meaning of each name.
func CheckCondition(text string) error {
	var first error
	for _, language := range []debuginfo.Language{debuginfo.LanguageCPP, debuginfo.LanguageRust, debuginfo.LanguageZig} {
		for names := (&guessedNames{}); names.types < 1<<len(names.asked); names.types++ {
			tree, err := parse(text, language, names)
			if _, assigns := tree.(*assignSyntax); assigns && err == nil {
				return errAssignment
			}
			if err == nil || len(names.asked) > maxGuessedNames {
				return nil
			}
			if first == nil {
				first = err
			}
		}
	}
	return first
}

// guessedNames takes some names for types, and the rest for variables.
type guessedNames struct {
	asked []string
	types int // a bit for each name that was asked about
}

func (g *guessedNames) isVariable(name string) bool { return !g.isType(name) }

func (g *guessedNames) isType(name string) bool {
	if !slices.Contains(g.asked, name) {
		g.asked = append(g.asked, name)
	}
	return g.types>>slices.Index(g.asked, name)&1 != 0
}
