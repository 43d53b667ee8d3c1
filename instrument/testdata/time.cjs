// Prints the processor time that an Emscripten program's main takes, in seconds, with a debugger attached.
//
//   node time.cjs PROGRAM.js [ARG...]
const { Session } = require('node:inspector');

const session = new Session();
session.connect();
session.post('Debugger.enable');
require(process.argv[2])({ print() {} }).then((program) => {
  const before = process.cpuUsage();
  process.exitCode = program.callMain(process.argv.slice(3));
  const { user, system } = process.cpuUsage(before);
  process.stdout.write(`${(user + system) / 1e6}`);
});
