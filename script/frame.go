//go:build !js

package script

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/view"
)

// maxRead is the most bytes of memory that one call reads.
const maxRead = 256 << 20

func frameSource(f *debugger.Frame, c call) (text any, err error) {
	err = c.bounded(nil, func(ctx context.Context) error {
		source, _ := f.Source(ctx) // Without the file there is no line.
		if line, found := view.SourceLine(source.Text, f.Line); found && source.Note == "" {
			text = strings.TrimSpace(line)
		}
		return ctx.Err()
	})
	return text, err
}

func returnedAt(stop *debugger.Stop) any {
	var values []*value
	for _, returned := range stop.Returned {
		values = append(values, newValue(returned.Value()))
	}
	return values
}

func frameArguments(f *debugger.Frame, _ call) (any, error) { return variables(f, true) }

func frameLocals(f *debugger.Frame, _ call) (any, error) { return variables(f, false) }

func variables(f *debugger.Frame, arguments bool) ([]*value, error) {
	scope, err := f.Scope()
	if errors.Is(err, debugger.ErrResumed) {
		return nil, err
	}
	var values []*value
	if err == nil {
		for _, v := range scope.Variables() {
			if (v.Kind == dwarfeval.Argument) == arguments {
				values = append(values, newValue(scope.Read(v)))
			}
		}
	}
	return values, nil
}

func frameValue(f *debugger.Frame, c call) (any, error) {
	var expression string
	if err := c.unpack(&expression); err != nil {
		return nil, err
	}
	result, err := f.EvaluateOnce(c.ctx, expression)
	switch {
	case errors.Is(err, debugger.ErrResumed):
		return nil, err
	case err != nil:
		return &value{snapshot: dwarfeval.Snapshot{Name: expression, Error: err.Error()}}, nil
	}
	return newValue(result), nil
}

func frameEval(f *debugger.Frame, c call) (any, error) {
	result, err := frameValue(f, c)
	if err != nil {
		return nil, err
	}
	v := result.(*value)
	if v.snapshot.Uncertain {
		return nil, fmt.Errorf("%s may be stale: it reads %s; value() gives it all the same", v.snapshot.Name, v)
	}
	// A plain Starlark value cannot carry a mark such as "recovered", so the mark is printed instead.
	if len(v.snapshot.Marks()) > 0 {
		c.say("%s = %s", v.snapshot.Name, v)
	}
	return v.data(c)
}

func frameRead(f *debugger.Frame, c call) (any, error) {
	var address, size uint64
	if err := c.unpack(&address, &size); err != nil {
		return nil, err
	}
	if size > maxRead {
		return nil, fmt.Errorf("read: %d bytes are too many at once; the limit is %d", size, maxRead)
	}
	data := make([]byte, size)
	return data, f.ReadMemory(address, data)
}

func frameWrite(f *debugger.Frame, c call) (any, error) {
	var address uint64
	var data starlark.Bytes
	if err := c.unpack(&address, &data); err != nil {
		return nil, err
	}
	return nil, f.WriteMemory(address, []byte(data))
}
