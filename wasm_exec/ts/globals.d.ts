/** The version in manifest.json, filled in by the bundler. */
declare const WASMSCOPE_VERSION: string;

/** Go's own glue, which the bundler takes from GOROOT. Importing it defines `Go`. */
declare module 'go-wasm-exec';

/** Style sheets imported by an entry point are bundled into a .css file of the same name. */
declare module '*.css';

/** Where Go's glue sends the program's output. */
declare const fs: { writeSync(descriptor: number, bytes: Uint8Array): number };

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Exists in workers only, so the DOM's declarations lack it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
