package dwarfeval

import (
	"cmp"
	"errors"
	"strings"
)

// The limits of a value's one-line text.
const (
	maxTextElements     = 10
	maxTextLevels       = 3
	maxTextString       = 4096 // bytes, of a string by itself
	maxNestedTextString = 100  // bytes, of a string within something else
)

const ellipsis = "…"

// Text returns the value on one line, as a person would write it. A part that
// cannot be had is marked in its place; the error is for the whole.
func (v *Value) Text() (string, error) {
	w, err := v.writeText(maxTextString)
	return w.String(), err
}

// PlainText is Text without the user's summaries, for whatever compares or parses it.
func (v *Value) PlainText() (string, error) {
	w := &textWriter{format: v.format, stringLimit: maxTextString, plain: true}
	err := w.value(v, 0)
	return w.String(), err
}

// WholeText is Text, but does not cut a string that is the whole value, up to a mebibyte.
func (v *Value) WholeText() (string, error) {
	w, err := v.writeText(maxStringSize)
	return w.String(), err
}

func (v *Value) writeText(stringLimit int64) (*textWriter, error) {
	w := &textWriter{format: v.format, stringLimit: stringLimit}
	return w, w.value(v, 0)
}

// keyText is the text of a value that names a map's entry.
func (v *Value) keyText() string {
	var w textWriter
	w.part(v, 1)
	return w.String()
}

type textWriter struct {
	strings.Builder
	format Format
	plain  bool // it ignores the user's summaries
	// stringLimit is for a string at the outermost level, and cut says that it was longer.
	stringLimit int64
	cut         bool
	// read and failed count the parts written, so that a struct at a wild address is one error.
	read, failed int
	failure      error
	parts        int // at every level
}

// value writes nothing if it returns an error.
func (w *textWriter) value(v *Value, level int) error {
	w.parts++
	if !w.plain && w.format == Natural {
		if text, found := v.summary(); found {
			w.WriteString(text)
			w.read++
			return nil
		}
	}
	c := v.Unwrap().contentIn(w.format)
	if c.err != nil {
		return c.err
	}
	switch c.shape {
	case Scalar, Pointer:
		w.WriteString(c.label)
	case String:
		limit := w.stringLimit
		if level > 0 {
			limit = maxNestedTextString
		}
		text, cut, err := c.characters.quote(limit)
		if err != nil && c.label == "" {
			return err
		}
		w.cut = cut
		w.WriteString(cmp.Or(text, c.label))
	default:
		return w.aggregate(v, c, level)
	}
	w.read++
	return nil
}

func (w *textWriter) aggregate(v *Value, c *Content, level int) error {
	inner := textWriter{format: w.format, plain: w.plain}
	inner.elements(v, c, level)
	w.parts += inner.parts
	if inner.read == 0 && inner.failed > 0 && (level > 0 || !readableBeyondText(v, c)) {
		return inner.failure
	}
	open, end := "{", "}"
	switch {
	case c.shape == List:
		open, end = "[", "]"
	case c.shape == Tuple:
		open, end = c.label+"(", ")"
	case c.label != "":
		open = c.label + " {"
	}
	w.WriteString(open + inner.String() + end)
	w.read++
	return nil
}

// readableBeyondText reports whether a child that the text leaves out can be read. An error would hide it.
func readableBeyondText(v *Value, c *Content) bool {
	const mostTried = 200
	if c.count <= maxTextElements || v.IsFormatted() {
		return false
	}
	for child := range c.children(v, maxTextElements, min(c.count-maxTextElements, mostTried)) {
		if w := (textWriter{}); w.value(child, maxTextLevels-1) == nil {
			return true
		}
	}
	return false
}

func (w *textWriter) elements(v *Value, c *Content, level int) {
	count := c.count
	if c.shape == Record {
		count = c.brief
	}
	if count == unknownCount || count > 0 && level >= maxTextLevels {
		w.WriteString(ellipsis)
		return
	}
	separator := ""
	for child := range c.children(v, 0, min(count, maxTextElements)) {
		w.WriteString(separator)
		switch separator = ", "; {
		case child.key != nil:
			w.part(child.key, level+1)
			w.WriteString(": ")
		case c.shape == Record && child.Name != "":
			w.WriteString(child.Name + ": ")
		}
		w.part(child, level+1)
	}
	if count > maxTextElements || c.runsOn {
		w.WriteString(", " + ellipsis)
	}
}

func (w *textWriter) part(v *Value, level int) {
	err := w.value(v, level)
	switch {
	case err == nil:
		return
	case errors.Is(err, ErrOptimisedOut):
		w.WriteString("<optimised out>")
	default:
		w.WriteString("<unreadable>")
	}
	w.failed, w.failure = w.failed+1, cmp.Or(w.failure, err)
}
