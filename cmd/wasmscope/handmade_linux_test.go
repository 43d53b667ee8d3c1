package main

import (
	"bytes"
	"encoding/binary"
)

// This file writes modules and DWARF 4 byte by byte, for what no compiler would produce.

var (
	wasmHeader = []byte("\x00asm\x01\x00\x00\x00")
	// plainBody has a padded constant, so that there is something to compact.
	plainBody = []byte{0, 0x41, 0x80, 0x80, 0x80, 0x80, 0, 0x1a, 0x01, 0x0b}
	charEntry = []byte{abbrevBaseType, 1}
)

const (
	abbrevUnit = iota + 1
	abbrevStruct
	abbrevUnion
	abbrevMember
	abbrevBase
	abbrevVirtualBase
	abbrevBaseType
	abbrevArray
	abbrevSubrange
	abbrevNamedByOffset
	abbrevFunction
)

// abbreviations has, for each code, the tag, whether it has children, and attributes with their forms.
var abbreviations = [][]byte{
	{abbrevUnit, 0x11, 1, 0x10, 0x17},
	{abbrevStruct, 0x13, 1, 0x03, 0x08, 0x0b, 0x06},
	{abbrevUnion, 0x17, 1, 0x03, 0x08, 0x0b, 0x06},
	{abbrevMember, 0x0d, 0, 0x49, 0x13, 0x38, 0x06},
	{abbrevBase, 0x1c, 0, 0x49, 0x13},
	{abbrevVirtualBase, 0x1c, 0, 0x49, 0x13, 0x4c, 0x19},
	{abbrevBaseType, 0x24, 0, 0x0b, 0x0b},
	{abbrevArray, 0x01, 1, 0x49, 0x13},
	{abbrevSubrange, 0x21, 0, 0x37, 0x06},
	{abbrevNamedByOffset, 0x13, 0, 0x03, 0x0e, 0x0b, 0x06},
	{abbrevFunction, 0x2e, 0, 0x55, 0x17},
}

// firstEntry is the offset in a unit of its root's first child.
const firstEntry = 16

func cat(parts ...[]byte) []byte { return bytes.Join(parts, nil) }
func leb(n uint64) []byte        { return binary.AppendUvarint(nil, n) }
func le32(n uint32) []byte       { return binary.LittleEndian.AppendUint32(nil, n) }

func sized(parts ...[]byte) []byte { return cat(le32(uint32(len(cat(parts...)))), cat(parts...)) }

func section(id byte, parts ...[]byte) []byte {
	return cat([]byte{id}, leb(uint64(len(cat(parts...)))), cat(parts...))
}

func custom(name string, parts ...[]byte) []byte {
	return section(0, leb(uint64(len(name))), []byte(name), cat(parts...))
}

func withBody(body []byte) []byte {
	return cat(wasmHeader, section(1, []byte{1, 0x60, 0, 0}), section(3, []byte{1, 0}), section(10, leb(1), leb(uint64(len(body))), body))
}

func withDWARF(info []byte) []byte {
	return cat(withBody(plainBody), custom(".debug_info", info), custom(".debug_abbrev", bytes.Join(abbreviations, []byte{0, 0}), []byte{0, 0, 0}))
}

func unit(entries ...[]byte) []byte {
	return sized([]byte{4, 0}, le32(0), []byte{4, abbrevUnit}, le32(0), cat(entries...), []byte{0})
}

// record is a struct or union named T.
func record(abbrev byte, size uint32, members ...[]byte) []byte {
	return cat([]byte{abbrev, 'T', 0}, le32(size), cat(members...), []byte{0})
}

func member(typeAt, offset uint32) []byte {
	return cat([]byte{abbrevMember}, le32(typeAt), le32(offset))
}
