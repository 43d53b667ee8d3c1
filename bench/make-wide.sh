#!/usr/bin/env bash
# make-wide.sh: add to the corpus three large modules of other kinds, which only benchmarks read.
#
#   split.wasm, split.wasm.dwp  big.wasm's sources with split DWARF 5
#   emscripten.wasm, .js        the same at -O2, by Emscripten
#   rust.wasm                   a debug build of 200 modules that each instantiate the standard collections
#
# `./build.sh corpus --wide` installs what this needs, and runs it.
set -euo pipefail
WASMSCOPE_CACHE=${WASMSCOPE_CACHE:-$HOME/.cache/wasmscope}
WASMSCOPE_TOOLCHAINS=$WASMSCOPE_CACHE/toolchains
source "$(dirname "$0")/../internal/fixture/prelude.sh"
cd "$WASMSCOPE_CACHE/corpus"
trap 'rm -rf obj' EXIT

# stamp COMPILER...: fill obj/ with big.wasm's units, compiling only the first of each kind.
stamp() {
  rm -rf obj && mkdir obj
  local source first unit file id
  for source in src/big/main.cpp src/big/u000[0-3]_*.cpp; do
    "$@" -g -std=c++17 -fno-exceptions -isystem src/big/include -c "$source" -o "obj/$(basename "$source" .cpp).o"
  done
  for source in src/big/u*.cpp; do
    unit=$(basename "$source" .cpp)
    first=$(basename obj/u000[0-3]_"${unit#*_}".o .o)
    [ "$unit" != "$first" ] || continue
    # Each split unit needs an ID of its own, which the unit's name provides.
    id=$(llvm-dwarfdump-22 -r 0 "obj/$first.o" | sed -n 's/.*DWO_id = 0x\([0-9a-f]*\).*/\1/p')
    for file in "obj/$first".*; do
      FROM=${first%%_*}_ TO=${unit%%_*}_ ID=$id perl -0777 -pe '
        s/$ENV{FROM}/$ENV{TO}/g;
        my $id = reverse pack("H*", $ENV{ID});
        s/\Q$id\E/$ENV{TO}id/g if $id' "$file" >"obj/$unit.${file##*.}"
    done
  done
}

if [ ! -f split.wasm.dwp ]; then
  stamp $CXX -O0 -gdwarf-5 -gsplit-dwarf
  $CXX -Wl,-z,stack-size=1048576 obj/*.o -o split.wasm
  llvm-dwp-22 obj/*.dwo -o split.wasm.dwp
fi

if [ ! -f emscripten.wasm ]; then
  stamp em++ -O2
  em++ -g -sSTACK_SIZE=1MB obj/*.o -o emscripten.js
fi

if [ ! -f rust.wasm ]; then
  {
    for i in $(seq 200); do
      cat <<RUST
mod m$i {
    use std::collections::{BTreeMap, HashMap, VecDeque};
    #[derive(Clone, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
    enum Key { Id(u32), Name(String) }
    pub fn run(seed: u32) -> usize {
        let mut keys: Vec<Key> = (0..8).map(|n| if n % 2 == 0 { Key::Id(n * seed) } else { Key::Name(n.to_string()) }).collect();
        keys.sort();
        let ordered: BTreeMap<Key, usize> = keys.iter().cloned().zip(0..).collect();
        let hashed: HashMap<Key, VecDeque<Key>> = keys.iter().map(|k| (k.clone(), keys.clone().into())).collect();
        format!("{ordered:?}").len() + hashed.len()
    }
}
RUST
    done
    echo '#[no_mangle] pub extern "C" fn _start() {'
    printf '    std::hint::black_box(m%d::run(3));\n' $(seq 200)
    echo '}'
  } >src/rust.rs
  rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g src/rust.rs -o rust.wasm
fi
wc -c split.wasm* emscripten.wasm rust.wasm
