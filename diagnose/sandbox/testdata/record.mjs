// Writes a module's initial memory, and what its mix gives for edge cases and seeded numbers.
import { readFileSync, writeFileSync } from 'node:fs';

const name = process.argv[2];
const { exports } = (await WebAssembly.instantiate(readFileSync(`${name}.wasm`))).instance;
writeFileSync(`${name}.memory`, new Uint8Array(exports.memory.buffer));

let seed = 7n;
const random = () => {
  seed = BigInt.asUintN(64, seed * 6364136223846793005n + 1442695040888963407n);
  return seed >> (seed >> 58n);
};
const edges = [0n, 1n, 4n, 32n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 63n, 2n ** 64n - 1n];
const pairs = [
  ...edges.flatMap((x) => edges.map((y) => [x, y])),
  ...Array.from({ length: 200 }, () => [random(), random()]),
];
writeFileSync(`${name}.txt`, pairs.map(([x, y]) => `${x} ${y} ${BigInt.asUintN(64, exports.mix(x, y))}\n`).join(''));
