package offsetmap

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Twin maps running code to the same code with other padding, whose offsets are the addresses.
// It fails, with the reason, if the two are different builds. A large module is only sampled
// now, unless thorough is set; every function is compared exactly when it is first mapped.
func Twin(running, twin *objfile.Wasm, thorough bool) (*Map, error) {
	ours, err := running.Bodies()
	theirs, twinErr := twin.Bodies()
	if err := errors.Join(err, twinErr); err != nil {
		return nil, err
	}
	if len(ours) != len(theirs) {
		return nil, fmt.Errorf("it has %d functions and the module has %d", len(theirs), len(ours))
	}
	p := pair{running, twin, ours, theirs}
	stride := sampleStride(running)
	if thorough {
		stride = 1
	}
	for ordinal := len(ours) - 1; ordinal >= 0; ordinal -= stride {
		if err := p.skim(ordinal); err != nil {
			return nil, err
		}
	}
	place := func(ordinal int) debuginfo.Range { return bodyRange(theirs[ordinal]) }
	return &Map{running: running, bodies: ours, place: place, build: p.mapFunction}, nil
}

type pair struct {
	running, twin *objfile.Wasm
	ours, theirs  []objfile.Body
}

func (p pair) differs(ordinal int) error {
	index := p.running.FunctionIndex(p.ours[ordinal])
	if name := p.twin.Names().Function(index); name != "" {
		return fmt.Errorf("the code of function %d (%q) differs from the module's", index, name)
	}
	return fmt.Errorf("the code of function %d differs from the module's", index)
}

func (p pair) read(ordinal int) (ours, theirs []byte, err error) {
	ours, err = p.running.BodyBytes(p.ours[ordinal])
	theirs, twinErr := p.twin.BodyBytes(p.theirs[ordinal])
	return ours, theirs, errors.Join(err, twinErr)
}

// skim compares two bodies without decoding them, which is several times faster.
func (p pair) skim(ordinal int) error {
	ours, theirs, err := p.read(ordinal)
	if err == nil && !bytes.Equal(ours, theirs) && !equalButForPadding(ours, theirs) {
		_, err = p.mapFunction(ordinal)
	}
	return err
}

// equalButForPadding reports whether expanded is compact with some bytes continued by padding.
func equalButForPadding(compact, expanded []byte) bool {
	j := 0
	for _, b := range compact {
		if j >= len(expanded) {
			return false
		}
		if expanded[j] != b {
			if expanded[j] != b|0x80 {
				return false
			}
			fill := byte(0) // the digits that add nothing: zeros, or ones after a negative number
			if j++; j < len(expanded) && expanded[j]&0x7f == 0x7f && b&0x40 != 0 {
				fill = 0x7f
			}
			for j < len(expanded) && expanded[j] == fill|0x80 {
				j++
			}
			if j == len(expanded) || expanded[j] != fill {
				return false
			}
		}
		j++
	}
	return j == len(expanded)
}

// mapFunction decodes two bodies in step.
func (p pair) mapFunction(ordinal int) (*function, error) {
	ours, theirs, err := p.read(ordinal)
	if err != nil || bytes.Equal(ours, theirs) {
		return nil, err
	}
	a, b := objfile.NewDecoder(ours, 0), objfile.NewDecoder(theirs, 0)
	f := new(function)
	for more := true; more; {
		if a.Op != b.Op || !slices.EqualFunc(a.Immediates, b.Immediates, sameValue) {
			return nil, p.differs(ordinal)
		}
		f.running = append(f.running, uint32(a.Offset))
		f.low = append(f.low, uint32(b.Offset))
		if more = a.Next(); more != b.Next() {
			return nil, p.differs(ordinal)
		}
	}
	if err := errors.Join(a.Err(), b.Err()); err != nil {
		return nil, err
	}
	f.running = append(f.running, uint32(len(ours)))
	f.low = append(f.low, uint32(len(theirs)))
	f.high = f.low
	return f, nil
}

func sameValue(a, b objfile.Immediate) bool { return a.Value == b.Value }
