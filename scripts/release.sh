# Writes dist/release: the DevTools extension's zip, the VS Code extension, an archive for each system, and
# their checksums. build.sh sources this. WASMSCOPE_PLATFORMS narrows the systems.

if ! go run ./internal/postlink -check; then
  echo 'A release needs the faster core, so build it with a verified Go: set GOTOOLCHAIN to one.' >&2
  exit 1
fi
have zip || need_packages zip
need_vsce
build_browser_parts
version=$(node -p 'require("./manifest.json").version')
release=$PWD/dist/release
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf "$release"
mkdir -p "$release"

node scripts/licenses.mjs >"$stage/THIRD_PARTY_LICENSES.txt"
cp -R dist/extension "$stage/extension"
cp LICENSE "$stage/THIRD_PARTY_LICENSES.txt" "$stage/extension"
(cd "$stage/extension" && zip -qrX "$release/wasmscope-extension-$version.zip" .)
vsix=$release/wasmscope-$version.vsix
node dap/vscode/package.mjs "$WASMSCOPE_TOOLCHAINS/@vscode/vsce/node_modules/.bin/vsce" "$vsix"

for platform in ${WASMSCOPE_PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
  os=${platform%/*} arch=${platform#*/}
  name=wasmscope-$version-$os-$arch
  mkdir -p "$stage/$name/examples"
  cp -R LICENSE README.md CHANGELOG.md docs "$stage/THIRD_PARTY_LICENSES.txt" "$stage/extension" "$vsix" "$stage/$name"
  cp -R examples/*.wasm examples/potions.html examples/src examples/scripts "$stage/$name/examples"
  GOOS=$os GOARCH=$arch build_binary "$stage/$name/"
  if [ "$os" = windows ]; then
    (cd "$stage" && zip -qrX "$release/$name.zip" "$name")
  else
    tar -C "$stage" -czf "$release/$name.tar.gz" "$name"
  fi
done

(cd "$release" && shasum -a 256 wasmscope-* >SHA256SUMS && cat SHA256SUMS)
