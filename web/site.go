//go:build !js && page

package web

import (
	"embed"
	"io/fs"
)

//go:embed site
var site embed.FS

// Site returns the page's files, which build.sh put into this binary.
func Site() (fs.FS, error) { return fs.Sub(site, "site") }
