// A plugin that answers at once, with the sources and the one line that the benchmark has looked up beforehand.
const { source, line, column, offset, variable } = corpus;
const plugin = {
  addRawModule: () => corpus.sources,
  removeRawModule() {},
  sourceLocationToRawLocation: ({ rawModuleId }) => [{ rawModuleId, startOffset: offset, endOffset: offset + 1 }],
  rawLocationToSourceLocation: ({ rawModuleId }) => [{ rawModuleId, sourceFileURL: source, lineNumber: line - 1, columnNumber: column - 1 }],
  getMappedLines: () => [line - 1],
  getFunctionInfo: () => ({ frames: [{ name: "function" }] }),
  getInlinedFunctionRanges: () => [],
  getInlinedCalleesRanges: () => [],
  listVariablesInScope: () => [{ scope: "LOCAL", name: variable, type: "int" }],
  getScopeInfo: (type) => ({ type, typeName: "Local" }),
  evaluate: () => ({ type: "number", value: 0, description: "0", hasChildren: false }),
  getProperties: () => [],
  releaseObject() {},
};
const promising = Object.entries(plugin).map(([name, answer]) => [name, async (...args) => answer(...args)]);
chrome.devtools.languageServices.registerLanguageExtensionPlugin(Object.fromEntries(promising), "floor", { language: "WebAssembly", symbol_types: ["EmbeddedDWARF"] });
