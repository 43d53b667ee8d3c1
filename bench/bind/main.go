//go:build !js

// Command bind opens a module and places one breakpoint, with no browser: the work that is
// timed beside LLDB's.
//
//	bind MODULE FUNCTION
//	bind MODULE FILE LINE
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: bind MODULE FUNCTION | bind MODULE FILE LINE")
	}
	sites, err := bind(os.Args[1], os.Args[2], os.Args[3:])
	if err != nil {
		log.Fatal(err)
	}
	for _, site := range sites {
		fmt.Println(site.Frame)
	}
}

func bind(path, name string, line []string) ([]symbols.Site, error) {
	data, err := objfile.OpenFile(path)
	if err != nil {
		return nil, err
	}
	module, err := symbols.Open(context.Background(), data, symbols.Options{})
	if err != nil {
		return nil, err
	}
	if len(line) == 0 {
		return module.ResolveFunction(name)
	}
	number, err := strconv.Atoi(line[0])
	if err != nil {
		return nil, err
	}
	return module.ResolveLine(name, number, 0)
}
