package debuginfo

import (
	"errors"
	"fmt"
	"math"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxListOverlap is how many times over the lists of a module may cover their sections.
const maxListOverlap = 8

type listKey struct {
	section *section
	offset  uint64
}

// listRewriter moves the addresses of one range list or location list.
type listRewriter struct {
	*rewriter
	c        objfile.Cursor
	unit     *Unit
	section  string
	hasExprs bool
	base     Address
}

func (r *rewriter) rewriteList(v Value, hasExprs bool) {
	u := v.unit
	tagged, paired, tableBase := u.sections.rnglists, u.sections.ranges, u.rnglistsBase
	if hasExprs {
		tagged, paired, tableBase = u.sections.loclists, u.sections.loc, u.loclistsBase
	}
	key := listKey{tagged, v.number}
	if u.version < 5 {
		key.section = paired
	} else if v.Form != FormSecOffset {
		key.offset = tableBase + r.fieldAt(tagged.name, tableBase+v.number*uint64(u.offsetSize), u.offsetSize).value
	}
	if base, done := r.listBases[key]; done {
		if base != u.base {
			r.fail(fmt.Errorf("units share the list at %#x in %s", key.offset, key.section.name))
		}
		return
	}
	r.listBases[key] = u.base

	l := listRewriter{r, objfile.NewCursor(r.read(key.section.name)), u, key.section.name, hasExprs, u.base}
	if l.c.MoveTo(key.offset); u.version < 5 {
		l.rewritePairs()
	} else {
		l.rewriteTagged()
	}
	s := u.sections
	if r.listBytes += l.c.Pos() - int(key.offset); uint64(r.listBytes) > maxListOverlap*(s.rnglists.size()+s.ranges.size()+s.loclists.size()+s.loc.size()) {
		l.c.Fail(errors.New("it overlaps too many others"))
	}
	if err := l.c.Err(); err != nil {
		r.fail(fmt.Errorf("the list at %#x in %s is damaged: %w", key.offset, l.section, err))
	}
}

func (l *listRewriter) address() field { return readField(&l.c, l.section, l.unit.AddressSize()) }

func (l *listRewriter) uleb() field { return readField(&l.c, l.section, 0) }

func (l *listRewriter) rewritePairs() {
	selector := uint64(math.MaxUint64) >> (64 - 8*l.unit.AddressSize())
	for {
		low, high := l.address(), l.address()
		switch {
		case low.value == 0 && high.value == 0:
			return
		case low.value == selector && high.value == selector && !l.hasExprs: // dead, as in readPairs
		case low.value == selector:
			l.base = l.moveAddress(high)
		default:
			l.moveDistance(low, l.base)
			l.moveDistance(high, l.base)
			if l.hasExprs {
				l.c.Skip(uint64(l.c.U16()))
			}
		}
	}
}

func (l *listRewriter) rewriteTagged() {
	for {
		kind := l.c.U8()
		if kind >= entryDefault && !l.hasExprs {
			kind++
		}
		switch kind {
		case entryEnd:
			return
		case entryBaseIndex:
			l.base = l.moveIndexed(l.unit, l.c.ULEB())
		case entryBase:
			l.base = l.moveAddress(l.address())
		default:
			if l.rewriteBounds(kind); l.hasExprs {
				l.c.Skip(l.c.ULEB())
			}
		}
	}
}

func (l *listRewriter) rewriteBounds(kind uint8) {
	switch kind {
	case entryIndexPair:
		l.moveIndexed(l.unit, l.c.ULEB())
		l.moveIndexed(l.unit, l.c.ULEB())
	case entryPair:
		l.moveAddress(l.address())
		l.moveAddress(l.address())
	case entryIndexLength:
		low := l.moveIndexed(l.unit, l.c.ULEB())
		l.moveDistance(l.uleb(), low)
	case entryLength:
		low := l.moveAddress(l.address())
		l.moveDistance(l.uleb(), low)
	case entryOffsetPair:
		l.moveDistance(l.uleb(), l.base)
		l.moveDistance(l.uleb(), l.base)
	case entryDefault:
	default:
		l.c.Fail(fmt.Errorf("unknown kind of list entry %d", kind))
	}
}
