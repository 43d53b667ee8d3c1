package crash

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"github.com/wasmscope/wasmscope/internal/warmup"
)

// Script is a call of a JavaScript function.
type Script struct {
	Function, URL string
	// Start is where the function's parameters begin, and At where it is paused.
	Start, At Place
	// Source returns the text in which those places lie.
	Source func() (string, error)
	// Evaluate returns the value of an expression in the call's scope, which must be a string.
	Evaluate func(expression string) (string, error)
}

// Place is a position in a script as V8 gives it: from 0, with the column in UTF-16 units.
type Place struct{ Line, Column int }

func (p Place) offsetIn(source string) int {
	at := Place{}
	for offset, r := range source {
		if at.Line > p.Line || at.Line == p.Line && at.Column >= p.Column {
			return offset
		}
		if at.Column += utf16.RuneLen(r); r == '\n' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(source[offset:], "\r\n") {
			at = Place{Line: at.Line + 1}
		}
	}
	return len(source)
}

func (c Call) isScript(functions ...string) bool {
	return c.Script != nil && slices.Contains(functions, c.Script.Function)
}

// isRuntime reports whether the script is Node's module loader, which catches only to rethrow.
func (s *Script) isRuntime() bool { return strings.HasPrefix(s.URL, "node:internal/modules/") }

// mayCatch reports whether the call is paused in a try block that has a catch.
func (s *Script) mayCatch() bool {
	source, err := s.Source()
	if err != nil {
		return true
	}
	start := s.Start.offsetIn(source)
	return isGuarded(source[start:], s.At.offsetIn(source)-start)
}

// promiseHead is what stands before the parameters of a function whose exception may reject a promise.
var promiseHead = warmup.Regexp(`(\basync\b[\s\w$*]*|(\.then|\.catch|\.finally|\bPromise)\s*\(\s*(function[\s\w$]*)?)$`)

// mayReject reports whether an exception that leaves the call may reject a promise that its script handles.
func (s *Script) mayReject() bool {
	const longestHead = 200
	if s.isRuntime() || strings.HasPrefix(s.URL, "node:") {
		return false
	}
	source, err := s.Source()
	start := s.Start.offsetIn(source)
	isReaction := strings.HasPrefix(source[start:], "async") || promiseHead().MatchString(source[max(0, start-longestHead):start]) ||
		s.Function != "" && strings.Contains(source, "then("+s.Function)
	return err != nil || isReaction && strings.Contains(source, "catch")
}

// isGuarded reports whether an offset in some code lies in a try block that has a catch. It is true for code
// that cannot be read.
func isGuarded(code string, offset int) bool {
	type brace struct {
		opensTry bool
		offset   int
	}
	var open []brace
	var previous js.TokenType
	closedGuard := false // the last token ended a try block around the offset
	input := parse.NewInputString(code)
	for lexer := js.NewLexer(input); ; {
		start := input.Offset()
		token, _ := lexer.Next()
		if (token == js.DivToken || token == js.DivEqToken) && !endsValue(previous) {
			token, _ = lexer.RegExp()
		}
		switch token {
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		case js.ErrorToken:
			return start < len(code)
		}
		if closedGuard && token == js.CatchToken {
			return true
		}
		guards := func(b brace) bool { return b.opensTry && b.offset < offset }
		if closedGuard = false; start >= offset && !slices.ContainsFunc(open, guards) {
			return false
		}
		if token == js.OpenBraceToken {
			open = append(open, brace{previous == js.TryToken, start})
		} else if last := len(open) - 1; token == js.CloseBraceToken && last >= 0 {
			closedGuard, open = start >= offset && guards(open[last]), open[:last]
		}
		previous = token
	}
}

// endsValue reports whether a slash after a token divides, and does not start a regular expression.
func endsValue(token js.TokenType) bool {
	return js.IsIdentifier(token) || js.IsNumeric(token) || slices.Contains([]js.TokenType{
		js.CloseParenToken, js.CloseBracketToken, js.StringToken, js.TemplateToken, js.TemplateEndToken, js.RegExpToken,
		js.ThisToken, js.IncrToken, js.DecrToken, js.PrivateIdentifierToken,
	}, token)
}
