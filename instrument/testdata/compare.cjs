// Runs each of Binaryen's random modules and its twin, and prints the names of those that behave differently.
//
//   node compare.cjs JOBS.json
const fs = require('node:fs');
const { createHash } = require('node:crypto');
const { inspect } = require('node:util');
const { Session } = require('node:inspector');

const { agent: source, jobs } = JSON.parse(fs.readFileSync(process.argv[2]));
const { Instance } = WebAssembly;
const session = new Session();
let job;
let writes = 0;
session.connect();
session.post('Debugger.enable');
session.on('Debugger.paused', () => {
  const agent = globalThis[Symbol.for('wasmscope')];
  const question = agent.hear();
  if (question.kind === 'instantiate') {
    agent.receive(job.twin);
    agent.answer(job.plan);
  } else if (question.kind === 'write') writes++;
  else console.log(job.module, JSON.stringify(question));
});
(0, eval)(source);

function trace(construct) {
  const events = [];
  const log = (...values) => void events.push(inspect(values));
  const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => log }) });
  const { exports } = new construct(new WebAssembly.Module(fs.readFileSync(job.module)), imports);
  for (const [name, value] of Object.entries(exports)) {
    if (typeof value !== 'function') continue;
    try {
      events.push(`${name} = ${inspect(value())}`);
    } catch (error) {
      events.push(`${name}: ${error?.message}`);
    }
  }
  const memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory);
  if (memory) events.push(createHash('sha1').update(new Uint8Array(memory.buffer)).digest('hex'));
  return events.join('\n');
}

for (job of jobs) {
  const isValid = WebAssembly.validate(fs.readFileSync(job.module)); // Once in a while Binaryen makes one that is not.
  if (isValid && trace(Instance) !== trace(WebAssembly.Instance)) console.log(job.module, 'differs');
}
console.log(writes > 0 ? 'done' : 'no watched write');
