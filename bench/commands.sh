#!/usr/bin/env bash
# commands.sh MODULE FUNCTION [FLAG...]: print a table row with the wall time and peak memory
# of each command on a module, the best of three runs. `run` and `script` stop once in FUNCTION.
set -euo pipefail

module=$1 function=$2
shift 2
wasmscope=$(dirname "$0")/../dist/wasmscope
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cell() {
  for _ in 1 2 3; do
    /usr/bin/time -o "$scratch/time" -f '%e %M' "$wasmscope" "$@" >/dev/null 2>"$scratch/errors" ||
      { cat "$scratch/errors" >&2 && exit 1; }
    cat "$scratch/time"
  done | sort -n | awk 'NR == 1 { printf " %.2f s, %d MiB |", $1, $2 / 1024 }'
}

printf '| %s, %d MB |' "$(basename "$module")" $(($(wc -c <"$module") / 1000000))
cell symbolize --code-offsets "$module" 500000
cell doctor "$module"
cell layout "$module"
cell dump lines "$module"
cell dump sources "$module"
cell link "$module" --debug https://example.com/debug.wasm -o "$scratch/linked.wasm"
# Split units cannot be rewritten, and Emscripten's module needs its script.
side=() target=${module%.wasm}.js
[ ! -f "$module.dwp" ] || side=(--debug-out "$scratch/debug.wasm")
[ -f "$target" ] || target=$module
cell compact "$module" -o "$scratch/compacted.wasm" "${side[@]}"
cell run "$target" --break "$function" --max-stops 1 --timeout 2m "$@"
echo 'session = launch(args[0]); session.breakpoint(args[1]); print(session.resume().frame.locals)' >"$scratch/stop.star"
cell script "$@" "$scratch/stop.star" "$target" "$function"
echo
