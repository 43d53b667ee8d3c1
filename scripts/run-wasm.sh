#!/usr/bin/env bash
# Runs a GOOS=js test binary under Node, rewritten as the core is.
set -euo pipefail
env -u GOOS -u GOARCH go -C "$(dirname "$0")/.." run ./internal/postlink "$1" "$1.rewritten"
# Go's loader refuses a large environment.
exec env -i HOME="$HOME" PATH="$(dirname "$(command -v node)"):/usr/bin:/bin" \
  WASMSCOPE_CACHE="${WASMSCOPE_CACHE:-}" RAPID_SEED="${RAPID_SEED:-1}" \
  "$(go env GOROOT)/lib/wasm/go_js_wasm_exec" "$1.rewritten" "${@:2}"
