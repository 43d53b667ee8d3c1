#!/bin/sh
# Rebuilds the examples. Needs clang, lld, llvm-objcopy and wasi-libc.
# The source is embedded in the DWARF, so a module can be debugged anywhere.
set -eu
cd "$(dirname "$0")"
cc="${CLANG:-clang-22} --target=wasm32-wasi -Wno-deprecated"

# A copy of libc without debug info keeps the module small and the types ours.
libs=$(mktemp -d)
trap 'rm -r "$libs"' EXIT
for lib in libc.a crt1-command.o; do
	"${OBJCOPY:-llvm-objcopy-22}" --strip-debug "$($cc -print-file-name=$lib)" "$libs/$lib"
done

for name in potions hero; do
	$cc -O0 -gdwarf-5 -gembed-source -fdebug-compilation-dir=/examples \
		-nostartfiles -L"$libs" "$libs/crt1-command.o" src/$name.c -o $name.wasm
	chmod 644 $name.wasm
done
