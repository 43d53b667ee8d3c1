package main

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/wasmscope/wasmscope/objfile"
)

// Go's runtime finds the function at an address through a table with a bucket for each 4,096 addresses.
// In wasm every function takes 65,536 of them and uses the first few, so fifteen buckets in sixteen are
// never read. They are a third of the data, in 100,000 segments. An emptied bucket is still right: it
// starts the runtime's search at the first function.
const (
	bucketSize         = 20
	bucketsPerFunction = 16
)

// segmentHeader is about what a segment costs, and so the shortest run of zeros that is worth leaving out.
const segmentHeader = 8

func thinData(wasm *objfile.Wasm) ([]byte, error) {
	section, _ := wasm.Section(objfile.SectionData)
	memory, err := loadSegments(section.Data)
	if err != nil {
		return nil, err
	}
	emptySpareBuckets(memory)
	return encodeSegments(memory), nil
}

func loadSegments(section objfile.Data) (memory []byte, err error) {
	payload, err := section.All()
	if err != nil {
		return nil, err
	}
	c := objfile.NewCursor(payload)
	for range c.Count() {
		kind, op, offset, end := c.U8(), objfile.Opcode(c.U8()), int(c.SLEB()), objfile.Opcode(c.U8())
		if kind != 0 || op != objfile.OpI32Const || offset < 0 || end != objfile.OpEnd {
			return nil, errors.New("a data segment has no fixed place")
		}
		content := c.Bytes(c.ULEB())
		memory = append(memory, make([]byte, max(0, offset+len(content)-len(memory)))...)
		copy(memory[offset:], content)
	}
	return memory, c.Err()
}

func bucketsOf(function int) []byte {
	bucket := make([]byte, bucketSize)
	binary.LittleEndian.PutUint32(bucket, uint32(function))
	return bytes.Repeat(bucket, bucketsPerFunction)
}

func emptySpareBuckets(memory []byte) {
	at := bytes.Index(memory, append(bucketsOf(1), bucketsOf(2)...))
	for function := 1; at >= 0 && bytes.HasPrefix(memory[at:], bucketsOf(function)); function++ {
		next := at + bucketSize*bucketsPerFunction
		clear(memory[at+bucketSize : next])
		at = next
	}
}

func encodeSegments(memory []byte) []byte {
	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		offset := len(memory) - len(rest)
		content, after, _ := bytes.Cut(rest, make([]byte, segmentHeader))
		segments = objfile.AppendSLEB(append(segments, 0, byte(objfile.OpI32Const)), int64(offset))
		segments = objfile.AppendVector(append(segments, byte(objfile.OpEnd)), content)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}
