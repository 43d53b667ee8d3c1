//go:build !js && !page

package web

import (
	"errors"
	"io/fs"
)

// Site would return the page's files, but this binary was built without them.
func Site() (fs.FS, error) {
	return nil, errors.New("this binary was built without the page, as `go install` builds it: " +
		"use a release archive, or run ./build.sh in a checkout and use dist/wasmscope")
}
