package expr_test

import (
	"regexp"

	"pgregory.net/rapid"
)

var (
	ownWords = regexp.MustCompile(`"(i32 i64|i64|f32|f64)"|\b(\d+(n|e)?|[a-z]|try|catch|return|true|const|let|for|of|if|new|throw|` +
		`Text|Bits|Memory|Slot|Within|Fail|BigInt|asU?[iI]ntN|Number|Math|fround|trunc|DataView|get(Big)?(Int|Uint|Float)\d+|` +
		`memories|locals|globals|stack|buffer|includes|type|value)\b`)
	foreignWord = regexp.MustCompile("[\\w\"'`\\\\]+|//|/\\*")
)

// checkOwnWords fails if a compiled condition holds any text from a module or an expression.
func checkOwnWords(t rapid.TB, js string) {
	if word := foreignWord.FindString(ownWords.ReplaceAllString(js, " ")); word != "" {
		t.Errorf("the JavaScript holds %q, which is none of ours: %s", word, js)
	}
}
