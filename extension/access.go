package extension

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Environment is what surrounds the modules that are loaded now.
type Environment struct {
	// PageURL is empty outside a browser, where the user has chosen every module.
	PageURL string `json:"pageURL"`
	// FileAccess is whether Chrome lets the extension read file URLs.
	FileAccess bool     `json:"fileAccess"`
	Settings   Settings `json:"settings"`
}

// Download returns a way to fetch http, https and file URLs, which reports how many bytes have come.
// Cookies must not follow a redirect.
type Download func(cookies bool, progress func(loaded, total int64)) symbols.Getter

var (
	errNoFileAccess = errors.New(`not read: turn on "Allow access to file URLs" in the extension's details`)
	errRemotePage   = errors.New("not read for a page from another computer: add its folder to the debug file locations in the options")
	errOddPath      = errors.New("not read: it is not a plain path on this computer")
	errScheme       = errors.New("only http, https and file URLs can be read")
)

// access is the symbols.Fetcher of one module. Any page can write any URL into a module, and the
// extension may fetch more than the page could, so this decides what it does on that module's behalf.
type access struct {
	Environment
	moduleURL string
	download  Download
	progress  func(loaded, total int64)
	early     *earlyDownloads // may be nil
}

// Fetch implements symbols.Fetcher.
func (a access) Fetch(ctx context.Context, location string) (objfile.Data, error) {
	if err := a.check(location); err != nil {
		return objfile.Data{}, err
	}
	if a.early != nil {
		if download := a.early.take(func(d *earlyDownload) bool { return d.url == location }); download != nil {
			return download.await(ctx)
		}
	}
	return symbols.Download(ctx, location, a.download(a.sendsCookies(location), a.progress))
}

// List implements symbols.Fetcher. A browser cannot list folders.
func (access) List(context.Context, string) []string { return nil }

// sendsCookies is true only within the page's own origin. The module must come from there too: one
// that was compiled from bytes may belong to any frame in the page.
func (a access) sendsCookies(location string) bool {
	return symbols.SameOrigin(a.PageURL, a.moduleURL) && symbols.SameOrigin(a.PageURL, location)
}

func (a access) check(location string) error {
	if symbols.Origin(location) != "" {
		return nil
	}
	path, ok := filePath(location)
	named := func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	switch {
	case !strings.HasPrefix(location, "file:"):
		return errScheme
	case !ok:
		return errOddPath
	case !a.FileAccess:
		return errNoFileAccess
	case !a.isLocal() && !slices.ContainsFunc(a.Settings.localPaths(), named):
		// The page could tell whether the file exists from the requests that the extension makes next.
		return errRemotePage
	}
	return nil
}

// isLocal reports whether the page and the module both come from this computer.
func (a access) isLocal() bool {
	return a.PageURL == "" || isLocalURL(a.PageURL) && (strings.HasPrefix(a.moduleURL, "wasm:") || isLocalURL(a.moduleURL))
}

func isLocalURL(location string) bool {
	parsed, err := url.Parse(strings.TrimPrefix(location, "blob:"))
	if err != nil {
		return false
	}
	host := parsed.Hostname()
	address, _ := netip.ParseAddr(host)
	return parsed.Scheme == "file" || address.IsLoopback() || strings.HasSuffix("."+host, ".localhost")
}

// filePath returns the path of a file URL. It refuses one that names a network share, to which
// Windows would send the user's credentials, or that the browser would resolve to another folder.
func filePath(location string) (string, bool) {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" {
		return "", false
	}
	path := strings.ReplaceAll(parsed.Path, `\`, "/")
	return path, strings.HasPrefix(path, "/") && isPlainPath(path)
}

func isPlainPath(path string) bool {
	return !strings.HasPrefix(path, "//") && !strings.Contains(path, "/..") && !strings.Contains(path, `\`)
}
