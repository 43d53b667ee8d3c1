package offsetmap

import (
	"errors"
	"slices"
)

// maxCandidates bounds the (instruction, start) pairs kept while solving one function. A function
// with a row for each statement needs a few for each instruction.
const maxCandidates = 8 << 20

var (
	errNoFit        = errors.New("its line rows and size fit no padding of the module's code")
	errTooAmbiguous = errors.New("its line rows are too few to tell where the padding was")
)

// solver finds every way to pad a function's instructions so that they fill its expanded size
// and each line row falls on the start of one.
type solver struct {
	steps []step
	size  uint32
	rows  []uint32 // ascending, from the start of the body
	// starts holds the ascending candidates of step i in starts[first[i]:first[i+1]].
	starts []uint32
	first  []int
}

func solve(steps []step, size uint32, rows []uint32) (*function, error) {
	s := solver{steps: steps, size: size, rows: rows, starts: []uint32{0}, first: []int{0, 1}}
	if err := s.forward(); err != nil {
		return nil, err
	}
	return s.backward(), nil
}

// reach returns how far an instruction that starts there may extend: to the next row.
func (s *solver) reach(start uint32) uint32 {
	if i, _ := slices.BinarySearch(s.rows, start+1); i < len(s.rows) {
		return s.rows[i]
	}
	return s.size
}

// forward lists the starts that each instruction can have, given those before it.
func (s *solver) forward() error {
	least, most := sizeBounds(s.steps)
	for i, st := range s.steps {
		short := st.size + uint32(st.sure)
		least, most = least-int64(short), most-int64(short)-int64(st.optional)
		from := s.starts[s.first[i]:s.first[i+1]]
		for _, start := range from {
			reach := s.reach(start)
			for _, next := range [...]uint32{start + short, start + short + uint32(st.optional)} {
				if left := int64(s.size) - int64(next); next <= reach && left >= least && left <= most {
					s.starts = append(s.starts, next)
				}
			}
		}
		added := s.starts[s.first[i+1]:]
		slices.Sort(added)
		s.starts = s.starts[:s.first[i+1]+len(slices.Compact(added))]
		s.first = append(s.first, len(s.starts))
		if len(added) == 0 {
			return errNoFit
		}
		if len(s.starts) > maxCandidates {
			return errTooAmbiguous
		}
	}
	return nil
}

// backward keeps the starts from which the end can be reached, and returns their bounds.
func (s *solver) backward() *function {
	n := len(s.steps)
	f := &function{running: make([]uint32, n+1), low: make([]uint32, n+1), high: make([]uint32, n+1)}
	f.low[n], f.high[n] = s.size, s.size
	viable := []uint32{s.size}
	for i := n - 1; i >= 0; i-- {
		st, following := s.steps[i], viable
		leadsOn := func(start, next uint32) bool {
			_, found := slices.BinarySearch(following, next)
			return found && next <= s.reach(start)
		}
		viable = slices.DeleteFunc(s.starts[s.first[i]:s.first[i+1]], func(start uint32) bool {
			next := start + st.size + uint32(st.sure)
			return !leadsOn(start, next) && !leadsOn(start, next+uint32(st.optional))
		})
		f.low[i], f.high[i] = viable[0], viable[len(viable)-1]
	}
	for i, st := range s.steps {
		f.running[i+1] = f.running[i] + st.size
	}
	return f
}
