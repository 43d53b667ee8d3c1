import { readFileSync } from 'node:fs';

const env = { report: (score) => console.log(`final score ${score}`) };
const { instance } = await WebAssembly.instantiate(readFileSync(new URL('game.wasm', import.meta.url)), { env });
instance.exports.match(4);
if (process.argv[2] === 'crash') instance.exports.crash(0);
