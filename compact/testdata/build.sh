# Builds NAME.wasm with DWARF, and NAME.small as the linker compacts it.
both() {
  local name=$1
  shift
  "$@" -o "$name.wasm"
  "$@" -Wl,--compress-relocations,--strip-debug -o "$name.small"
}
cxx="$CXX -std=c++17 -fno-rtti shop.cpp"
both v4-O0 $cxx -gdwarf-4 -O0 -gdwarf-aranges -fdebug-types-section
both v4-O2 $cxx -gdwarf-4 -O2
both v5-O0 $cxx -gdwarf-5 -O0 -fdebug-macro -gpubnames -Wl,--build-id
both v5-O2 $cxx -gdwarf-5 -O2 -gdwarf-aranges -fdebug-types-section
both addends $cxx -gdwarf-5 -O2 -mllvm -minimize-addr-in-v5=Form
both v3 $cxx -gdwarf-3 -O1
both wide clang++-22 --target=wasm64 -std=c++17 -fno-rtti -gdwarf-5 -O2 shop.cpp -nostdlib --no-wasm-opt \
  -Wl,--no-entry,--export-all,--allow-undefined
rust="rustc --target wasm32-unknown-unknown --crate-type cdylib -g -O shop.rs"
$rust -o rust.wasm
$rust -C strip=debuginfo -C link-arg=--compress-relocations -o rust.small
$CXX -std=c++17 -fno-rtti -gdwarf-5 -gsplit-dwarf -O1 -c shop.cpp -o split.o
$CXX split.o -o split.wasm
