// Package sourcemap reads the source map of a WebAssembly module as a line table. Such a map has
// one generated line, whose columns are offsets in the module's file.
package sourcemap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	codec "github.com/neelance/sourcemap"
)

// document is a source map as it is stored.
type document struct {
	codec.Map
	SourcesContent []string `json:"sourcesContent"`
}

// Looks reports whether the start of a file may be that of a source map.
func Looks(head []byte) bool { return bytes.HasPrefix(withoutGuard(head), []byte("{")) }

// withoutGuard cuts what may precede the JSON: a byte order mark, and the line with which a
// server keeps a map from being run as a script.
func withoutGuard(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if bytes.HasPrefix(text, []byte(")]}")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return bytes.TrimSpace(text)
}

func decode(text []byte) (*document, []*codec.Mapping, error) {
	if !Looks(text) {
		return nil, nil, errors.New("it is not a source map")
	}
	var d document
	if err := json.Unmarshal(withoutGuard(text), &d); err != nil {
		return nil, nil, fmt.Errorf("it is damaged: %w", err)
	}
	d.Mappings = strings.TrimRight(d.Mappings, ",;")
	switch {
	case d.Version != 3:
		return nil, nil, errors.New("it is not a source map of version 3")
	case d.Mappings == "":
		return nil, nil, errors.New("it maps no code")
	case strings.Contains(d.Mappings, ";"):
		return nil, nil, errors.New("it is the source map of a script, not of a WebAssembly module")
	}
	segments, err := d.segments()
	if err != nil {
		return nil, nil, fmt.Errorf("it is damaged: %w", err)
	}
	return &d, segments, nil
}

// segments decodes the mappings. The decoder trusts its input: it would loop on a stray character,
// panic at an index that is out of range, and skip a segment with the wrong number of fields.
func (d *document) segments() (segments []*codec.Mapping, err error) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/,"
	if strings.TrimLeft(d.Mappings, alphabet) != "" {
		return nil, errors.New("its mappings hold a character that is not base64")
	}
	defer func() {
		if recover() != nil {
			err = errors.New("a mapping refers to a source or a name that is not listed")
		}
	}()
	d.Mappings += "," // Without an end to the last segment, the decoder reads its last digit again.
	if segments = d.DecodedMappings(); len(segments) != strings.Count(d.Mappings, ",") {
		return nil, errors.New("a mapping has the wrong number of fields")
	}
	return segments, nil
}
