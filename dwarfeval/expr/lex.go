package expr

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// The limits of an expression's text.
const (
	maxLength = 4096 // bytes
	maxTokens = 400
)

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	literalToken
	operatorToken
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
	literal    syntax
}

// operators lists longer operators before their prefixes.
var operators = [...]string{
	"<<=", ">>=", "..=",
	"->", "::", "..", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
	"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "+%", "-%", "*%",
	"+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<", ">", "=", "?", ":", ".", ",", ";",
	"(", ")", "[", "]",
}

type lexer struct {
	text     string
	pos      int
	language debuginfo.Language
	tokens   []token
}

// lex splits text into tokens, the last of which is an endToken.
func lex(text string, language debuginfo.Language) ([]token, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the expression has %d bytes; the limit is %d", len(text), maxLength)
	}
	l := lexer{text: text, language: language}
	for l.skipBlanks(); l.pos < len(text); l.skipBlanks() {
		if len(l.tokens) == maxTokens {
			return nil, fmt.Errorf("the expression has more than %d names, numbers and operators", maxTokens)
		}
		start := l.pos
		t, err := l.scan()
		if err != nil {
			return nil, syntaxError(text, start, err.Error())
		}
		t.start, t.end = start, l.pos
		if t.text == "" {
			t.text = text[start:l.pos]
		}
		l.tokens = append(l.tokens, t)
	}
	return append(l.tokens, token{start: len(text), end: len(text)}), nil
}

func syntaxError(text string, offset int, message string) error {
	return fmt.Errorf("column %d: %s", utf8.RuneCountInString(text[:offset])+1, message)
}

// skipBlanks passes what pasted text brings along: white space of any kind,
// byte order marks, zero-width spaces and comments.
func (l *lexer) skipBlanks() {
	for {
		rest := strings.TrimLeftFunc(l.text[l.pos:], func(r rune) bool {
			return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
		})
		l.pos = len(l.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		default:
			return
		}
		l.pos = len(l.text) - len(rest)
	}
}

func (l *lexer) scan() (token, error) {
	rest := l.text[l.pos:]
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case isDigit(r) && l.afterDot():
		l.take(isDigit) // A tuple's field: t.0.1 holds no float.
		return token{kind: nameToken}, nil
	case isDigit(r), r == '.' && isC(l.language) && len(rest) > 1 && isDigit(rune(rest[1])):
		return l.scanNumber()
	case closingQuote(r) != 0:
		return l.scanQuoted("")
	case r == '@' && l.language == debuginfo.LanguageZig:
		return l.scanZigName()
	case isNamePart(r):
		return l.scanName()
	}
	for _, op := range operators {
		if strings.HasPrefix(rest, op) && !l.splits(op) {
			l.pos += len(op)
			return token{kind: operatorToken}, nil
		}
	}
	if r == '−' || r == '–' { // A minus sign as documents and chat programs set it.
		l.pos += utf8.RuneLen(r)
		return token{kind: operatorToken, text: "-"}, nil
	}
	return token{}, fmt.Errorf("unexpected character %q", r)
}

// splits reports whether op is two tokens here, as in Zig's p.*==1 and Rust's a--1.
func (l *lexer) splits(op string) bool {
	return len(op) > 1 && op[0] == '*' && l.afterDot() || op == "--" && !isC(l.language)
}

func (l *lexer) afterDot() bool {
	return len(l.tokens) > 0 && l.tokens[len(l.tokens)-1].kind == operatorToken && l.tokens[len(l.tokens)-1].text == "."
}

func (l *lexer) scanName() (token, error) {
	if l.language == debuginfo.LanguageRust && strings.HasPrefix(l.text[l.pos:], "r#") {
		l.pos += len("r#")
	}
	name := l.take(isNamePart)
	if name == "" {
		return token{}, errors.New("expected a name after r#")
	}
	if rest := l.text[l.pos:]; len(rest) > 1 && rest[0] == '@' && isDigit(rune(rest[1])) {
		l.pos++
		name += "@" + l.take(isDigit) // A shadowed variable, as it is listed: x@2.
	}
	if next, _ := utf8.DecodeRuneInString(l.text[l.pos:]); closingQuote(next) != 0 {
		switch name {
		case "L", "u", "U", "u8", "b":
			return l.scanQuoted(name)
		}
	}
	return token{kind: nameToken, text: name}, nil
}

// scanZigName reads a builtin's name, @sizeOf, or a quoted name, @"a b".
func (l *lexer) scanZigName() (token, error) {
	l.pos++
	if !strings.HasPrefix(l.text[l.pos:], `"`) {
		l.take(isNamePart)
		return token{kind: nameToken}, nil
	}
	name, err := l.quotedText()
	return token{kind: nameToken, text: name}, err
}

// take consumes the longest run of characters that satisfy ok.
func (l *lexer) take(ok func(rune) bool) string {
	start := l.pos
	l.pos = len(l.text) - len(strings.TrimLeftFunc(l.text[start:], ok))
	return l.text[start:l.pos]
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNamePart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// isC reports whether language has C's syntax and conversions.
func isC(language debuginfo.Language) bool {
	return language != debuginfo.LanguageRust && language != debuginfo.LanguageZig
}
