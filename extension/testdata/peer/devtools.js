// Google's engine, from npm's @vscode/dwarf-debugging, as a DevTools extension.
const { languageServices } = chrome.devtools;
const { rpc } = module.exports.spawn(languageServices);
const started = rpc.sendMessage("hello", [{ pathSubstitutions: [{ from: "/corpus", to: corpus.folder }] }], false);
const forward = (method) => (...args) => started.then(() => rpc.sendMessage(method, ...args));
languageServices.registerLanguageExtensionPlugin(new Proxy({}, { has: () => true, get: (_, method) => forward(method) }), "peer", {
  language: "WebAssembly",
  symbol_types: ["EmbeddedDWARF", "ExternalDWARF"],
});
