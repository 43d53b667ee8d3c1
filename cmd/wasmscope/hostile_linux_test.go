package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestHostileFiles runs each command on small files that claim or imply enormous things. The
// caps are on processor time and heap, so a busy machine does not trip them.
func TestHostileFiles(t *testing.T) {
	const capped = `ulimit -t 10 && ulimit -d 800000 && exec wasmscope "$@" >/dev/null`
	commands := []string{
		"symbolize a.wasm --code-offsets 3 9", "doctor a.wasm", "dump lines a.wasm", "dump sources a.wasm", "dump frames a.wasm",
		"layout a.wasm", "layout a.wasm T", "layout a.wasm T --json", "layout a.wasm --html", "layout a.wasm --diff a.wasm",
		"compact a.wasm -o b.wasm", "link a.wasm --debug a.wasm -o b.wasm",
	}
	for name, file := range hostileFiles() {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "a.wasm"), file, 0o600); err != nil {
				t.Fatal(err)
			}
			for _, command := range commands {
				var stderr bytes.Buffer
				cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", capped, "sh"}, strings.Fields(command)...)...)
				cmd.Dir, cmd.Stderr = dir, &stderr
				_ = cmd.Run() // A refusal is as good as an answer.
				if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 || strings.Contains(stderr.String(), "goroutine ") {
					t.Fatalf("%s: %v\n%.1500s", command, cmd.ProcessState, &stderr)
				}
			}
		})
	}
}

func hostileFiles() map[string][]byte {
	const most, many = 1<<32 - 1, 30_000
	files := map[string][]byte{
		"section length": cat(wasmHeader, []byte{10}, leb(most)),
		"sections":       cat(wasmHeader, bytes.Repeat(custom("x"), 200_000)),
		"locals":         withBody(cat(leb(2), leb(most), []byte{0x7f}, leb(most), []byte{0x7e, 0x0b})),
		"branch table":   withBody(cat([]byte{0, 0x0e}, leb(most))),
		"nested blocks":  withBody(cat([]byte{0}, bytes.Repeat([]byte{0x02, 0x40}, 500_000), bytes.Repeat([]byte{0x0b}, 500_001))),
		"names":          cat(withBody(plainBody), custom("name", []byte{1, 5}, leb(most))),
		"unit length":    cat(withBody(plainBody), custom(".debug_info", le32(most), le32(most), le32(most>>1))),
		"nested entries": withDWARF(unit(bytes.Repeat(cat([]byte{abbrevStruct, 'T', 0}, le32(4)), 200_000))),
		"type cycle":     withDWARF(unit(record(abbrevStruct, 4, member(firstEntry, 0)))),
		"doubling union": withDWARF(doubling(abbrevUnion, member)),
		"doubling bases": withDWARF(doubling(abbrevStruct, func(t, _ uint32) []byte { return cat([]byte{abbrevBase}, le32(t)) })),
		"virtual bases":  withDWARF(doubling(abbrevStruct, func(t, _ uint32) []byte { return cat([]byte{abbrevVirtualBase}, le32(t)) })),
		"members":        withDWARF(unit(charEntry, record(abbrevUnion, 2, bytes.Repeat(member(firstEntry, 0), many)))),
		"padded array":   withDWARF(paddedArray()),
		"shared name": cat(withDWARF(unit(bytes.Repeat(cat([]byte{abbrevNamedByOffset}, le32(0), le32(4)), many/10))),
			custom(".debug_str", bytes.Repeat([]byte{'T'}, 1<<20), []byte{0})),
		"shared ranges": cat(withDWARF(unit(bytes.Repeat(cat([]byte{abbrevFunction}, le32(0)), many))),
			custom(".debug_ranges", bytes.Repeat(cat(le32(2), le32(12)), many), make([]byte, 8))),
		"shared abbreviations": cat(withBody(plainBody), custom(".debug_info", unitsIntoAbbreviations(many)),
			custom(".debug_abbrev", bytes.Repeat([]byte{1, 0x11, 0, 0, 0}, many), []byte{0})),
		"shared lines": cat(withDWARF(bytes.Repeat(unit(), many)),
			custom(".debug_line", sized([]byte{4, 0}, sized([]byte{1, 1, 1, 0xfb, 14, 1, 0, 'a', 0, 0, 0, 0, 0}),
				[]byte{0, 5, 2}, le32(2), bytes.Repeat([]byte{7}, 10*many), []byte{20, 0, 1, 1}))),
		"line files": cat(withDWARF(unit()),
			custom(".debug_line", sized([]byte{5, 0, 4, 0}, sized([]byte{1, 1, 1, 0xfb, 14, 1, 0}, leb(most), []byte{0}, leb(most))))),
	}
	for _, id := range []byte{1, 2, 3, 4, 5, 6, 7, 9, 10, 11} {
		files[fmt.Sprint("count in section ", id)] = cat(wasmHeader, section(id, leb(most)))
	}
	return files
}

// doubling makes 60 types, each of which holds the one before twice.
func doubling(abbrev byte, part func(typeAt, offset uint32) []byte) []byte {
	entries, previous := charEntry, uint32(firstEntry)
	for range 60 {
		at := firstEntry + uint32(len(entries))
		entries, previous = cat(entries, record(abbrev, 8, part(previous, 0), part(previous, 0))), at
	}
	return unit(entries)
}

// paddedArray makes a struct with a billion runs of padding.
func paddedArray() []byte {
	element := cat(charEntry, record(abbrevStruct, 2, member(firstEntry, 0)))
	array := cat([]byte{abbrevArray}, le32(firstEntry+uint32(len(charEntry))), []byte{abbrevSubrange}, le32(1<<30), []byte{0})
	return unit(element, array, record(abbrevStruct, 1<<31, member(firstEntry+uint32(len(element)), 0)))
}

// unitsIntoAbbreviations makes units that each start one abbreviation further into a table.
func unitsIntoAbbreviations(count uint32) (units []byte) {
	for i := range count {
		units = append(units, sized([]byte{4, 0}, le32(5*i), []byte{4, 1})...)
	}
	return units
}
