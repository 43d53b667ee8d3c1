import { readFileSync } from 'node:fs';

const refusal = new Error('refused');
const env = {
  inspect() {
    throw refusal;
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(new URL('leak.wasm', import.meta.url)), { env });
for (let round = 0; ; round++) {
  try {
    instance.exports.work(round);
  } catch (error) {
    if (error !== refusal) throw error;
  }
}
