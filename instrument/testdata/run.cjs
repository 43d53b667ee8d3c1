// Runs a WASI module under Node with the agent, standing in for the debugger. Questions go to standard error.
//
//   node run.cjs JOB.json
const fs = require('node:fs');
const { Session } = require('node:inspector');
const { WASI } = require('node:wasi');

const job = JSON.parse(fs.readFileSync(process.argv[2]));
const session = new Session();
session.connect();
session.post('Debugger.enable');
session.post('Runtime.addBinding', { name: 'wasmscopeStack' });
session.on('Debugger.paused', () => {
  const agent = globalThis[Symbol.for('wasmscope')];
  const question = agent.hear();
  if (question.kind === 'instantiate') {
    agent.receive(fs.readFileSync(job.twin, 'base64'));
    agent.answer(job.plan);
  } else {
    if (question.kind === 'exit') question.lost = agent.lostBlocks(question.space, []);
    fs.writeSync(2, `${JSON.stringify(question)}\n`);
  }
});
if (job.twin) (0, eval)(job.agent);

const wasi = new WASI({ version: 'preview1', args: ['program', ...(job.args ?? [])], returnOnExit: true });
const module_ = new WebAssembly.Module(fs.readFileSync(job.module));
const instance = new WebAssembly.Instance(module_, wasi.getImportObject());
const before = process.cpuUsage();
process.exitCode = wasi.start(instance);
const { user, system } = process.cpuUsage(before);
const cost = { kind: 'cost', seconds: (user + system) / 1e6, memory: instance.exports.memory.buffer.byteLength };
fs.writeSync(2, `${JSON.stringify(cost)}\n`);
