// Prints the stack of a trap in one module that another module called.
const fs = require('node:fs');
const load = (path, env) => new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(path)), { env }).exports;
try {
  load('host.wasm', load(process.argv[2])).start(0);
} catch (error) {
  console.log(error.stack.split('\n').filter((line) => !line.includes('node:')).join('\n'));
}
