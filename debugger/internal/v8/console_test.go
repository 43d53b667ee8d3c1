package v8

import (
	"slices"
	"strings"
	"testing"
)

func FuzzExpandSpecifiers(f *testing.F) {
	for _, format := range []string{"%cA%c %d", "100%", "%%s", "%é %s%s%s"} {
		f.Add(format)
	}
	f.Fuzz(func(t *testing.T, format string) {
		arguments := []string{"one", "two"}
		words := expandSpecifiers(format, arguments)
		if left := words[1:]; !slices.Equal(left, arguments[len(arguments)-len(left):]) || !strings.Contains(format, "%") && words[0] != format {
			t.Errorf("%q gave %q", format, words)
		}
	})
}
