package symbols

import (
	"net/url"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// FileURL returns the URL of an absolute path with forward slashes.
func FileURL(path string) string { return HostURL("file", "", path) }

// HostURL returns the URL of a path on a host. The host must need no escaping.
func HostURL(scheme, host, path string) string {
	path = strings.TrimPrefix(path, "/")
	// A module lists thousands of sources, and few need escaping. Package url would slow the plugin's start.
	if !strings.ContainsFunc(path, mayNeedEscape) {
		return scheme + "://" + host + "/" + path
	}
	return (&url.URL{Scheme: scheme, Host: host, Path: "/" + path}).String()
}

func mayNeedEscape(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	return !isLetter && (r < '+' || r > ':') && r != '_'
}

func isFetchable(location string) bool {
	scheme, _, _ := strings.Cut(location, "://")
	return scheme == "http" || scheme == "https" || scheme == "file"
}

// Origin returns the scheme, host and port of an http or https URL, and "" for any other.
func Origin(location string) string {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// SameOrigin reports whether two URLs are of one web origin.
func SameOrigin(a, b string) bool { return Origin(a) != "" && Origin(a) == Origin(b) }

// ResolveURL returns a URL reference as seen from base, or "" if the result cannot be fetched.
func ResolveURL(base, reference string) string {
	from, err := url.Parse(strings.TrimPrefix(base, "blob:"))
	if err != nil {
		return ""
	}
	to, err := from.Parse(reference)
	if err != nil || !isFetchable(to.String()) {
		return ""
	}
	return to.String()
}

// beside returns the URL of a relative path, whose every character is literal, as seen from base.
func beside(base, path string) string {
	return ResolveURL(base, (&url.URL{Path: "./" + path}).String())
}

// pathURL returns where an absolute source path is, or "" for any other path.
func pathURL(path string) string {
	switch {
	case isFetchable(path):
		return path
	case debuginfo.IsAbsolutePath(path) && !strings.Contains(path, "://"):
		return FileURL(path)
	}
	return ""
}

// DisplayURL shows a file URL as a path.
func DisplayURL(location string) string {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != "file" {
		return location
	}
	if path := strings.TrimPrefix(parsed.Path, "/"); debuginfo.IsAbsolutePath(path) {
		return path // it starts with a drive
	}
	return parsed.Path
}
