#!/usr/bin/env bash
# Usage: .ci/package-macos.sh DIR
# Writes an app for Apple's and Intel's processors into DIR, with its checksum. Run it on macOS.
set -euo pipefail
mkdir -p "${1:?name a folder for the package}"
output=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
source .ci/package/common.sh

name=rulelab-$version-universal-macos
app=$stage/$name/rulelab.app
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"

export MACOSX_DEPLOYMENT_TARGET=11.0
programs=()
for target in aarch64-apple-darwin x86_64-apple-darwin; do
    rustup target add $target
    cargo build --locked --release --target $target --bin rulelab
    programs+=("$target_dir/$target/release/rulelab")
done
lipo -create "${programs[@]}" -output "$app/Contents/MacOS/rulelab"
sed "s/@VERSION@/$version/" .ci/package/Info.plist >"$app/Contents/Info.plist"
sips -s format icns host/icon.png --out "$app/Contents/Resources/rulelab.icns" >/dev/null
add_documents "$stage/$name" aarch64-apple-darwin

# This signature names nobody, so macOS asks before the first start. Without one, it refuses.
codesign --force --sign - "$app"
ditto -c -k --norsrc --keepParent "$stage/$name" "$output/$name.zip"
checksum "$name.zip"
