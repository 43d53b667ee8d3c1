package debuginfo

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// CIE is a common information entry of .debug_frame: what the FDEs that point at it share.
type CIE struct {
	Offset         uint64
	Version        uint8
	Augmentation   string
	CodeAlignment  uint64
	DataAlignment  int64
	ReturnRegister uint64

	addressSize, segmentSize int
}

// FrameRecord is a CIE, or an FDE: the unwinding rules of one range of code.
type FrameRecord struct {
	Offset       uint64
	Length       uint64 // of what follows the length field
	IsFDE        bool
	CIE          *CIE // the record itself, or the one that an FDE points at
	Range        Range
	Instructions []FrameInstruction
}

// FrameRecords decodes .debug_frame, which must already be relocated. A damaged record is
// yielded as an error, and costs only itself unless its length is what is damaged.
func FrameRecords(section []byte, addressSize int) iter.Seq2[FrameRecord, error] {
	return func(yield func(FrameRecord, error) bool) {
		r := frameReader{section: section, addressSize: addressSize, cies: map[uint64]*CIE{}}
		for offset := uint64(0); offset < uint64(len(section)); {
			raw := r.recordAt(offset)
			if raw.length != 0 || raw.body.Err() != nil { // an empty record is padding
				record, err := r.decode(raw)
				if err != nil {
					err = fmt.Errorf("the frame record at %#x: %w", offset, err)
				}
				if !yield(record, err) {
					return
				}
			}
			offset = raw.end
		}
	}
}

type frameReader struct {
	section     []byte
	addressSize int // for CIEs too old to state it
	cies        map[uint64]*CIE
}

type rawFrameRecord struct {
	offset, length, end uint64
	isFDE               bool
	cie                 uint64
	body                objfile.Cursor
}

func (r *frameReader) recordAt(offset uint64) rawFrameRecord {
	c := objfile.NewCursor(r.section)
	c.MoveTo(offset)
	length, pointerSize := readLength(&c)
	raw := rawFrameRecord{offset: offset, length: length}
	raw.body = objfile.NewCursor(c.Bytes(raw.length))
	raw.end = uint64(c.Pos())
	if c.Err() != nil {
		raw.body.Fail(c.Err())
	} else if raw.length != 0 {
		raw.cie = raw.body.Uint(int(pointerSize))
		raw.isFDE = raw.cie != math.MaxUint64>>(64-8*pointerSize) // a CIE has all ones there
	}
	return raw
}

func (r *frameReader) decode(raw rawFrameRecord) (FrameRecord, error) {
	record := FrameRecord{Offset: raw.offset, Length: raw.length, IsFDE: raw.isFDE}
	c := &raw.body
	if !raw.isFDE {
		record.CIE = r.readCIE(c, raw.offset)
	} else if record.CIE = r.cieAt(raw.cie); record.CIE == nil {
		return record, fmt.Errorf("it points at %#x, where there is no CIE", raw.cie)
	} else {
		c.Skip(uint64(record.CIE.segmentSize))
		record.Range.Low = Address(c.Uint(record.CIE.addressSize))
		record.Range.High = record.Range.Low + Address(c.Uint(record.CIE.addressSize))
		record.CIE.skipAugmentationData(c)
	}
	for c.Len() > 0 {
		if instruction := record.CIE.readInstruction(c); c.Err() == nil {
			record.Instructions = append(record.Instructions, instruction)
		}
	}
	return record, c.Err()
}

func (r *frameReader) cieAt(offset uint64) *CIE {
	cie, known := r.cies[offset]
	if !known {
		if raw := r.recordAt(offset); !raw.isFDE {
			if cie = r.readCIE(&raw.body, offset); raw.body.Err() != nil {
				cie = nil
			}
		}
		r.cies[offset] = cie
	}
	return cie
}

func (r *frameReader) readCIE(c *objfile.Cursor, offset uint64) *CIE {
	const longestAugmentation = 16
	cie := &CIE{Offset: offset, Version: c.U8(), addressSize: r.addressSize}
	augmentation := objfile.NewCursor(c.Rest()[:min(c.Len(), longestAugmentation)])
	cie.Augmentation = augmentation.CString()
	c.Skip(uint64(augmentation.Pos()))
	switch {
	case cie.Version != 1 && cie.Version != 3 && cie.Version != 4:
		c.Fail(fmt.Errorf("CIE version %d is unknown", cie.Version))
	case augmentation.Err() != nil || cie.Augmentation != "" && cie.Augmentation != "S" && cie.Augmentation[0] != 'z':
		c.Fail(errors.New("its augmentation is unknown"))
	case cie.Version == 4:
		cie.addressSize, cie.segmentSize = int(c.U8()), int(c.U8())
	}
	cie.CodeAlignment, cie.DataAlignment = c.ULEB(), c.SLEB()
	if cie.Version == 1 {
		cie.ReturnRegister = uint64(c.U8())
	} else {
		cie.ReturnRegister = c.ULEB()
	}
	cie.skipAugmentationData(c)
	return cie
}

func (cie *CIE) skipAugmentationData(c *objfile.Cursor) {
	if strings.HasPrefix(cie.Augmentation, "z") {
		c.Skip(c.ULEB())
	}
}
