package expr_test

import (
	"regexp"

	"pgregory.net/rapid"
)

var (
	ownWords = regexp.MustCompile(`"[if](32|64)"|\b(\d+(n|e)?|t|m|try|catch|return|false|true|let|new|null|fail|BigInt|asU?[iI]ntN|Number|` +
		`Math|fround|trunc|imul|sign|DataView|get(Big)?(Int|Uint|Float)\d+|memories|locals|globals|stack|buffer|type|value)\b`)
	foreignWord = regexp.MustCompile("[\\w\"'`\\\\]+|//|/\\*")
)

// checkOwnWords fails if a compiled condition holds any text from a module or an expression.
func checkOwnWords(t rapid.TB, js string) {
	if word := foreignWord.FindString(ownWords.ReplaceAllString(js, " ")); word != "" {
		t.Errorf("the JavaScript holds %q, which is none of ours: %s", word, js)
	}
}
