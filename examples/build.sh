#!/bin/sh
# Rebuilds potions.wasm. Needs clang, lld, llvm-objcopy and wasi-libc.
# The source is embedded in the DWARF, so the module can be debugged anywhere.
set -eu
cd "$(dirname "$0")"
cc="${CLANG:-clang-22} --target=wasm32-wasi -Wno-deprecated"

# A copy of libc without debug info keeps the module small and the types ours.
libs=$(mktemp -d)
trap 'rm -r "$libs"' EXIT
for lib in libc.a crt1-command.o; do
	"${OBJCOPY:-llvm-objcopy-22}" --strip-debug "$($cc -print-file-name=$lib)" "$libs/$lib"
done

$cc -O0 -gdwarf-5 -gembed-source -fdebug-compilation-dir=/examples \
	-nostartfiles -L"$libs" "$libs/crt1-command.o" src/potions.c -o potions.wasm
chmod 644 potions.wasm
