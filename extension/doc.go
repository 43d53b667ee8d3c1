// Package extension is the logic of the DevTools extension, which runs in the wasm core. The
// TypeScript in ts/ only connects it to Chrome's extension APIs.
//
// A [Plugin] answers DevTools' language plugin calls, and reads a paused frame through DevTools. It
// needs nothing else, so it also runs in Node. A [Tab] adds what DevTools does not offer a plugin,
// through a debugger attachment of its own: the sidebar, conditions, writing memory and holding
// start-up until breakpoints are bound.
package extension
