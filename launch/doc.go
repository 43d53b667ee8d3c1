// Package launch starts what is to be debugged: Chrome with a throwaway profile, Node, the loopback server
// for a page's folder, and the WASI host page for a bare module. It can also find a browser that is already
// running. It is native only.
package launch
