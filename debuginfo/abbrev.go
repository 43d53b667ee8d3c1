package debuginfo

import (
	"fmt"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxAttrs bounds the attributes of one entry, and with it the cost of every lookup.
const maxAttrs = 256

// abbrev is the shape that a family of entries shares.
type abbrev struct {
	tag         Tag
	hasChildren bool
	hasCode     bool // a low PC or ranges
	hasOrigin   bool // an entry to inherit attributes from
	declaration bool
	attrs       []attrSpec

	// To skip an entry: pass each step's fixed bytes and its form, then tail.
	steps []skipStep
	tail  int
}

type attrSpec struct {
	attr     Attr
	form     Form
	offset   int32 // from the first attribute; -1 after one of varying size
	constant int64
}

type skipStep struct {
	fixed uint16
	form  Form
}

type abbrevTable struct {
	dense  []abbrev // code 1 first, as compilers number them
	sparse map[uint64]*abbrev
}

type abbrevKey struct {
	offset uint64
	format format
}

func (t *abbrevTable) find(code uint64) *abbrev {
	if code-1 < uint64(len(t.dense)) {
		return &t.dense[code-1]
	}
	return t.sparse[code]
}

// abbrevTable returns a table, which several units may share.
func (s *sectionSet) abbrevTable(key abbrevKey) (*abbrevTable, error) {
	s.mu.Lock()
	table := s.abbrevs[key]
	s.mu.Unlock()
	if table != nil {
		return table, nil
	}
	table, err := s.readAbbrevs(key, 0)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.abbrevs == nil {
		s.abbrevs = map[abbrevKey]*abbrevTable{}
	}
	s.abbrevs[key] = table
	return table, nil
}

// rootAbbrevs returns a table with at least the code of a unit's root, which is nearly always the
// first. A table in which it comes late is shared by many units, so that one is kept.
func (s *sectionSet) rootAbbrevs(key abbrevKey, code uint64) (*abbrevTable, error) {
	const early = 64
	if code > early {
		return s.abbrevTable(key)
	}
	return s.readAbbrevs(key, code)
}

// readAbbrevs reads a table as far as lastCode, or all of it for 0.
func (s *sectionSet) readAbbrevs(key abbrevKey, lastCode uint64) (table *abbrevTable, err error) {
	if err := admit(s.abbrev, key); err != nil {
		return nil, err
	}
	err = s.abbrev.decode(key.offset, func(c objfile.Cursor) error {
		table = &abbrevTable{}
		reader := abbrevReader{format: key.format}
		if lastCode == 0 { // sized for a C++ unit, to spare the copies of growing
			table.dense = make([]abbrev, 0, min(128, c.Len()/8))
			reader.attrs = make([]attrSpec, 0, min(768, c.Len()/2))
		}
		for code := c.ULEB(); code != 0; code = c.ULEB() {
			table.add(code, reader.read(&c))
			if code == lastCode {
				break
			}
		}
		charge(s.abbrev, key, c.Pos())
		return c.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("abbreviations at %#x: %w", key.offset, err)
	}
	return table, nil
}

func (t *abbrevTable) add(code uint64, a abbrev) {
	if code == uint64(len(t.dense))+1 {
		t.dense = append(t.dense, a)
		return
	}
	if t.sparse == nil {
		t.sparse = map[uint64]*abbrev{}
	}
	t.sparse[code] = new(a)
}

// abbrevReader cuts the slices of a whole table from two growing arrays.
type abbrevReader struct {
	format format
	attrs  []attrSpec
	steps  []skipStep
}

func (r *abbrevReader) read(c *objfile.Cursor) abbrev {
	a := abbrev{tag: Tag(c.ULEB()), hasChildren: c.U8() != 0}
	firstAttr, firstStep := len(r.attrs), len(r.steps)
	for {
		spec := attrSpec{attr: Attr(c.ULEB()), form: Form(c.ULEB()), offset: -1}
		if spec.attr == 0 && spec.form == 0 {
			break
		}
		if len(r.attrs)-firstAttr == maxAttrs {
			c.Fail(fmt.Errorf("an entry has more than %d attributes", maxAttrs))
			break
		}
		if spec.form == FormImplicitConst {
			spec.constant = c.SLEB()
		}
		if len(r.steps) == firstStep {
			spec.offset = int32(a.tail)
		}
		if size := r.format.fixedSize(spec.form); size >= 0 {
			a.tail += size
		} else {
			r.steps = append(r.steps, skipStep{uint16(a.tail), spec.form})
			a.tail = 0
		}
		r.attrs = append(r.attrs, spec)
		a.note(spec)
	}
	a.attrs, a.steps = r.attrs[firstAttr:], r.steps[firstStep:]
	return a
}

func (a *abbrev) note(spec attrSpec) {
	switch spec.attr {
	case AttrLowPC, AttrRanges:
		a.hasCode = true
	case AttrAbstractOrigin, AttrSpecification, AttrSignature:
		a.hasOrigin = true
	case AttrDeclaration:
		a.declaration = spec.form == FormFlagPresent
	}
}

// skip returns the offset after the attributes that start at pos; past the end of b if they
// are damaged.
func (a *abbrev) skip(b []byte, pos int, f format) int {
	for _, step := range a.steps {
		pos += int(step.fixed)
		if pos >= len(b) {
			return len(b) + 1
		}
		// Short expressions are most of what varies in size.
		if n := b[pos]; step.form == FormExprloc && n < 0x80 {
			pos += 1 + int(n)
			continue
		}
		c := objfile.NewCursor(b[pos:])
		if f.read(&c, step.form); c.Err() != nil {
			return len(b) + 1
		}
		pos += c.Pos()
	}
	return pos + a.tail
}
