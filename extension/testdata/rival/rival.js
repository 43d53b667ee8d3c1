// Stands in for another DWARF extension: it takes every module, and finds nothing in it.
const nothing = async () => [];
const plugin = new Proxy({}, { get: (_, name) => (name === "getFunctionInfo" ? async () => ({ frames: [] }) : nothing) });
window.registered = chrome.devtools.languageServices.registerLanguageExtensionPlugin(plugin, "rival", {
  language: "WebAssembly",
  symbol_types: ["EmbeddedDWARF"],
});
