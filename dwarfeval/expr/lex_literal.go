package expr

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// literalPrecision keeps a decimal literal exact enough to be rounded once more, to its type.
	literalPrecision = 1024
	// maxExponentDigits bounds the work of scaling a literal; long double needs five.
	maxExponentDigits = 5
)

func (l *lexer) scanNumber() (token, error) {
	start := l.pos
	base := l.scanBase()
	digits := l.scanDigits(base)
	fraction := l.scanFraction(base)
	exponent := l.scanExponent(base)
	suffix := strings.TrimPrefix(l.take(isNamePart), "_")
	text := span(l.text[start:l.pos])

	if fraction != "" || exponent != "" || base == 10 && !isC(l.language) && strings.HasPrefix(suffix, "f") {
		value, _, err := big.ParseFloat(digits+fraction+exponent, base, literalPrecision, big.ToNearestEven)
		if err != nil || len(exponent) > len("e+")+maxExponentDigits {
			return token{}, fmt.Errorf("%s is not a number", text)
		}
		return token{kind: literalToken, literal: &floatSyntax{text, value, suffix}}, nil
	}
	if base == 10 && isC(l.language) && len(digits) > 1 && digits[0] == '0' {
		base = 8
	}
	value, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return token{}, fmt.Errorf("%s is not a number in base %d", text, base)
	}
	return token{kind: literalToken, literal: &intSyntax{text, value, base == 10, suffix}}, nil
}

func (l *lexer) scanBase() int {
	base := 10
	switch strings.ToLower(l.text[l.pos:min(l.pos+2, len(l.text))]) {
	case "0x":
		base = 16
	case "0o":
		base = 8
	case "0b":
		base = 2
	default:
		return base
	}
	l.pos += 2
	return base
}

// scanDigits returns a run of digits without its separators: 1_000 or 1'000.
func (l *lexer) scanDigits(base int) string {
	digit := func(i int) bool {
		return i < len(l.text) && (isDigit(rune(l.text[i])) || base == 16 && strings.IndexByte("abcdefABCDEF", l.text[i]) >= 0)
	}
	var digits []byte
	for ; l.pos < len(l.text); l.pos++ {
		if c := l.text[l.pos]; digit(l.pos) {
			digits = append(digits, c)
		} else if c != '_' && c != '\'' || !digit(l.pos+1) {
			break
		}
	}
	return string(digits)
}

// scanFraction leaves the dots of a range, as in 2..10, alone.
func (l *lexer) scanFraction(base int) string {
	rest := l.text[l.pos:]
	if !strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "..") || base < 10 {
		return ""
	}
	l.pos++
	return "." + l.scanDigits(base)
}

func (l *lexer) scanExponent(base int) string {
	marks, start := "eE", l.pos
	if base == 16 {
		marks = "pP"
	}
	if l.pos == len(l.text) || !strings.Contains(marks, l.text[l.pos:l.pos+1]) {
		return ""
	}
	l.pos++
	if l.pos < len(l.text) && (l.text[l.pos] == '+' || l.text[l.pos] == '-') {
		l.pos++
	}
	if l.take(isDigit) == "" {
		l.pos = start
	}
	return l.text[start:l.pos]
}

// closingQuote gives the mark that ends a literal opened by r, or 0. Curly quotes are
// accepted because some keyboards and chat programs put them in place of straight ones.
func closingQuote(r rune) rune {
	switch r {
	case '"', '\'':
		return r
	case '“':
		return '”'
	case '‘':
		return '’'
	}
	return 0
}

func (l *lexer) scanQuoted(prefix string) (token, error) {
	start := l.pos
	opening, _ := utf8.DecodeRuneInString(l.text[start:])
	value, err := l.quotedText()
	if err != nil {
		return token{}, err
	}
	text := span(prefix + l.text[start:l.pos])
	if opening == '"' || opening == '“' {
		return token{kind: literalToken, literal: &stringSyntax{text, value}}, nil
	}
	r, size := utf8.DecodeRuneInString(value)
	if len(value) == 1 {
		r = rune(value[0]) // '\xff' is a byte, not UTF-8.
	}
	if size == 0 || size != len(value) {
		return token{}, fmt.Errorf("%s is not one character; a string takes double quotes", text)
	}
	return token{kind: literalToken, literal: &charSyntax{text, r, prefix}}, nil
}

// quotedText consumes a quoted literal and returns its bytes, with escapes replaced.
func (l *lexer) quotedText() (string, error) {
	opening, size := utf8.DecodeRuneInString(l.text[l.pos:])
	closing := string(closingQuote(opening))
	var value []byte
	for l.pos += size; !strings.HasPrefix(l.text[l.pos:], closing); {
		if l.pos == len(l.text) {
			return "", fmt.Errorf("the closing %s is missing", closing)
		}
		c := l.text[l.pos]
		l.pos++
		if c != '\\' || l.pos == len(l.text) {
			value = append(value, c)
			continue
		}
		escaped, err := l.scanEscape()
		if err != nil {
			return "", err
		}
		value = append(value, escaped...)
	}
	l.pos += len(closing)
	return string(value), nil
}

// scanEscape reads what follows a backslash.
func (l *lexer) scanEscape() ([]byte, error) {
	c := l.text[l.pos]
	if '0' <= c && c <= '7' {
		if !isC(l.language) && c == '0' {
			l.pos++
			return []byte{0}, nil
		}
		return l.escapedByte(8, 3)
	}
	l.pos++
	if i := strings.IndexByte(`abefnrtv\'"?`, c); i >= 0 {
		return []byte{"\a\b\x1b\f\n\r\t\v\\'\"?"[i]}, nil
	}
	switch c {
	case 'x':
		return l.escapedByte(16, 2)
	case 'u':
		return l.escapedRune(4)
	case 'U':
		return l.escapedRune(8)
	}
	return nil, fmt.Errorf(`unknown escape after \: %q`, c)
}

func (l *lexer) escapedByte(base, maxDigits int) ([]byte, error) {
	code, err := strconv.ParseUint(l.escapeDigits(base, maxDigits), base, 8)
	if err != nil {
		return nil, errors.New(`an escape such as \x41 or \101 must give one byte`)
	}
	return []byte{byte(code)}, nil
}

func (l *lexer) escapedRune(maxDigits int) ([]byte, error) {
	braced := strings.HasPrefix(l.text[l.pos:], "{")
	if braced {
		l.pos++
		maxDigits = 6
	}
	code, err := strconv.ParseInt(l.escapeDigits(16, maxDigits), 16, 32)
	if err != nil || !utf8.ValidRune(rune(code)) || braced && !strings.HasPrefix(l.text[l.pos:], "}") {
		return nil, errors.New(`an escape such as \u00e9 or \u{e9} must give a Unicode character`)
	}
	if braced {
		l.pos++
	}
	return utf8.AppendRune(nil, rune(code)), nil
}

func (l *lexer) escapeDigits(base, maxDigits int) string {
	start := l.pos
	for l.pos < min(len(l.text), start+maxDigits) {
		if _, err := strconv.ParseUint(l.text[l.pos:l.pos+1], base, 8); err != nil {
			break
		}
		l.pos++
	}
	return l.text[start:l.pos]
}
