#!/usr/bin/env bash
# Builds, tests and releases wasmscope. Needs Go and Node; fetches or names the rest.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/tools.sh

usage() {
  cat <<'TEXT'
usage: ./build.sh [COMMAND]

  (none)    build dist/wasmscope, dist/extension, dist/web and dist/plugin
  demo      build, then debug the bundled example
  test      run all linters and tests
  corpus    build the large modules that tests and benchmarks read; --wide adds those
            that only benchmarks read
  bench     measure wasmscope beside other tools
  release   write the archives and checksums to dist/release
TEXT
}

build_browser_parts() {
  need_node_modules
  node bundle.mjs
  rm -rf web/site
  cp -R dist/web web/site
}

# build_binary OUT: the command line with the page in it, for $GOOS and $GOARCH.
build_binary() {
  CGO_ENABLED=0 go build -tags page -trimpath -ldflags='-s -w' -o "$1" ./cmd/wasmscope
}

build() {
  build_browser_parts
  build_binary dist/wasmscope
}

demo() {
  need_chrome
  build
  dist/wasmscope run examples/potions.wasm --break sell --max-stops 1
}

corpus() {
  need_packages "${CORPUS_PACKAGES[@]}"
  bench/make-corpus.sh "$WASMSCOPE_CACHE/corpus" >/dev/null
  if [ "${1:-}" = --wide ]; then
    need_test_tools
    bench/make-wide.sh
  fi
}

# The packages that the wasm core links, which must also pass their tests as wasm.
core_packages() {
  GOOS=js GOARCH=wasm go list -deps ./wasm_exec | grep "^$(go list -m)/"
}

lint() {
  local lint=$WASMSCOPE_TOOLCHAINS/lint/bin/golangci-lint core
  core=$(core_packages | sed "s|^$(go list -m)|.|")
  # Its cache holds paths, and misleads it in another checkout.
  export GOLANGCI_LINT_CACHE=$PWD/dist/lint-cache
  npm run --silent lint
  go mod tidy -diff
  go vet -tags page ./...
  GOOS=js GOARCH=wasm go vet ./...
  GOOS=windows go build ./...
  GOOS=darwin go build ./...
  "$lint" run --build-tags page
  # Code that only the native build calls would count as unused.
  GOOS=js GOARCH=wasm "$lint" run --disable unused $core
}

run_tests() {
  need_test_tools
  corpus
  build
  lint
  # Property tests try the same cases each time, unless another seed is given.
  export RAPID_SEED=${RAPID_SEED:-1}
  # One package at a time, since several start browsers; never cached, since Go cannot see what they load.
  go test -count 1 -p 1 -timeout 30m ./...
  go test -count 1 -p 1 -race -timeout 30m ./cdp ./debugger/... ./debuginfo ./inspect ./launch/... ./symbols ./prompt
  # The other tests of these packages run the core in a browser, where the race detector does not reach.
  go test -count 1 -race -run 'Natively|MayFetch' ./extension
  go test -count 1 -race -run 'Namesake|Overlap|Relay' ./web
  GOOS=js GOARCH=wasm go test -count 1 -exec "$PWD/scripts/run-wasm.sh" $(core_packages)
  # Go's own tests of stacks, panics and scheduling are the oracle for what postlink does to them.
  GOOS=js GOARCH=wasm go test -count 1 -short -exec "$PWD/scripts/run-wasm.sh" runtime reflect
}

bench() {
  need_test_tools
  need_packages lldb-22 dwarves time
  corpus
  build
  node bench/compare.mjs "$@"
}

need_program go 'Go 1.26 or later, from https://go.dev/dl'
need_program npm 'Node 20 or later, from https://nodejs.org'
case ${1:-build} in
build | demo) "${1:-build}" ;;
corpus) corpus "${@:2}" ;;
test) run_tests ;;
bench) bench "${@:2}" ;;
release) source scripts/release.sh ;;
-h | --help | help) usage ;;
*)
  usage >&2
  exit 2
  ;;
esac
