// One running instance of a twin, through the exports that were added to it.
import type { Manifest, Plan } from './protocol';

export type Entry = (pointer: number, size: number) => number;

export class Twin {
  readonly manifest: Manifest;
  readonly id: number;
  private readonly added = new Map<string, unknown>();

  /** Takes the added exports away from the instance, so that the program sees only its own. */
  constructor(instance: WebAssembly.Instance, plan: Plan) {
    this.manifest = plan.manifest;
    this.id = plan.twin;
    const { prefix } = plan.manifest;
    const own: WebAssembly.Exports = Object.create(null);
    for (const [name, value] of Object.entries(instance.exports)) {
      if (name.startsWith(prefix)) this.added.set(name.slice(prefix.length), value);
      else own[name] = value;
    }
    Object.defineProperty(instance, 'exports', { value: Object.freeze(own) });
  }

  get memory(): WebAssembly.Memory {
    return this.added.get('memory') as WebAssembly.Memory;
  }

  get hooks(): WebAssembly.Table {
    return this.added.get('hooks') as WebAssembly.Table;
  }

  entry(name: string): Entry | undefined {
    return this.added.get(name) as Entry | undefined;
  }

  global(name: string): WebAssembly.Global | undefined {
    return this.added.get(name) as WebAssembly.Global | undefined;
  }

  /** Returns a function that gives the added globals the values that they have now. */
  checkpoint(): () => void {
    const globals = [...this.added.values()].filter((added) => added instanceof WebAssembly.Global);
    const values = globals.map((global) => global.value);
    return () => {
      for (const [i, global] of globals.entries()) global.value = values[i];
    };
  }

  getAddress(name: string): number | undefined {
    const value: number | bigint | undefined = this.global(name)?.value;
    return typeof value === 'number' ? value >>> 0 : value === undefined ? undefined : Number(value);
  }

  setAddress(name: string, value: number): void {
    const global = this.global(name);
    if (global) global.value = this.manifest.is64 ? BigInt(value) : value;
  }
}
