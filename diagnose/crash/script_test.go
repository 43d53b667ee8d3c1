package crash

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// guardCases have an @ where the call is paused.
var guardCases = map[string]bool{
	"() { try { @f() } catch (e) {} }":                                true,
	"() { try { if (a) { g({b: @f()}) } } /* why */\n catch {} }":     true,
	"() { try { try { @f() } finally {} } catch {} }":                 true,
	"() { try {} catch { try { @f() } catch {} } }":                   true,
	"() { try { /[}'\"]/.test(`}${{a: '}'}.a / 2}`); @f() } catch {}": true,
	"() { try { @f() } finally {} }":                                  false,
	"() { try { g() } catch { @f() } }":                               false,
	"() { try { g() } catch {} finally { @f() } }":                    false,
	"() { @f(); try { g() } catch {} }":                               false,
	"() { 'try {'; // try {\n a = b / c / d; @f() } catch {}":         false,
	"() => @f()": false,
}

func TestTryWithCatchGuardsACall(t *testing.T) {
	for marked, want := range guardCases {
		if got := isGuarded(strings.Replace(marked, "@", "", 1), strings.Index(marked, "@")); got != want {
			t.Errorf("%s: got %v", marked, got)
		}
	}
}

func TestPlacesCountAsInV8(t *testing.T) {
	const source = "a\r\nb\rc\u2028'😀é'+x"
	if got := source[Place{3, 6}.offsetIn(source):]; got != "x" {
		t.Errorf("got %q", got)
	}
}

func FuzzGuard(f *testing.F) {
	for marked := range guardCases {
		f.Add(strings.Replace(marked, "@", "", 1), strings.Index(marked, "@"))
	}
	f.Fuzz(func(t *testing.T, code string, offset int) {
		// Whatever cannot be read counts as guarded, and a complete try around it must not change that.
		isText := utf8.ValidString(code) // as all that V8 sends is
		if isText && offset >= 0 && offset < len(code) && !strings.ContainsAny(code, "{}/`'\"\\<-#") && !isGuarded("try{"+code+"\n}catch{}", 4+offset) {
			t.Error("the try was not seen")
		}
		isGuarded(code, offset)
	})
}
