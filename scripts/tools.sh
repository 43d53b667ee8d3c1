# Finds or installs the programs that build.sh needs.

export WASMSCOPE_CACHE=${WASMSCOPE_CACHE:-$HOME/.cache/wasmscope}
WASMSCOPE_TOOLCHAINS=$WASMSCOPE_CACHE/toolchains

CORPUS_PACKAGES=(clang-22 lld-22 wasi-libc libclang-rt-22-dev-wasm32 libc++-22-dev-wasm32
  libc++abi-22-dev-wasm32 nlohmann-json3-dev libeigen3-dev libfmt-dev)

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# need_program NAME WHAT: for a program that this script does not install.
need_program() { have "$1" || fail "$1 is missing; install $2"; }

# confirm WHAT: ask before installing, except as root or in CI.
confirm() {
  [ "$(id -u)" -ne 0 ] && [ -z "${CI:-}" ] || return 0
  local answer
  read -r -p "Install $1? [y/N] " answer || true
  [[ $answer == [yY]* ]] || fail "install $1, then run this again"
}

need_packages() {
  have apt-get || fail "this needs Debian's $*; install the same programs for your system"
  local package missing=() as_root=(env)
  for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  confirm "${missing[*]} with apt-get"
  [ "$(id -u)" -eq 0 ] || as_root=(sudo env)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_toolchain NAME PACKAGE...: a conda-forge environment of its own, under the cache.
need_toolchain() {
  local prefix=$WASMSCOPE_TOOLCHAINS/$1 package missing=
  shift
  for package; do
    compgen -G "$prefix/conda-meta/${package/=/-}-*.json" >/dev/null || missing=yes
  done
  [ -n "$missing" ] || return 0
  need_program micromamba "it (https://mamba.readthedocs.io) to get $* from conda-forge"
  confirm "$* from conda-forge into $prefix"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

# need_npm_toolchain NAME VERSION: an npm package that only tests use, and that is too large for every build.
need_npm_toolchain() {
  local prefix=$WASMSCOPE_TOOLCHAINS/$1
  grep -qs "\"version\": \"$2\"" "$prefix/node_modules/$1/package.json" && return 0
  confirm "$1 $2 from npm into $prefix"
  npm install --prefix "$prefix" --no-audit --no-fund --loglevel=error "$1@$2" >&2
}

# Without apt, wasmscope itself finds Chrome, or says how to get it.
need_chrome() {
  have chromium || have chromium-browser || have google-chrome || have google-chrome-stable ||
    ! have apt-get || need_packages chromium
}

need_node_modules() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --loglevel=error >&2
}

need_vsce() { need_npm_toolchain @vscode/vsce 3.9.2; }

need_test_tools() {
  need_packages "${CORPUS_PACKAGES[@]}" llvm-22 chromium fonts-dejavu-core gcc libc6-dev git jq procps zip unzip
  need_toolchain emscripten emscripten=4.0.9
  need_toolchain binaryen binaryen=121
  need_toolchain rust rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 rust-src=1.96.0
  need_toolchain zig zig=0.15.2
  need_npm_toolchain assemblyscript 0.28.20
  need_toolchain node nodejs=26.10.0
  need_toolchain deno deno=2.8.0
  need_toolchain code-server code-server=4.114.0
  need_vsce
  need_toolchain lint golangci-lint=2.12.2
}
