#!/usr/bin/env bash
# Usage: .ci/package.sh DIR
# Writes the packages for Linux and Windows into DIR, with their checksums. Run it on Debian or Ubuntu.
set -euo pipefail
mkdir -p "${1:?name a folder for the packages}"
output=$(realpath "$1")
cd "$(dirname "$0")/.."
source .ci/cross/toolchains.sh
source .ci/package/common.sh

apt_install zip icoutils python3
use_old_linux
use_windows

package_linux() {
    local name=rulelab-$version-x86_64-linux
    cargo build --locked --release --target $linux --bin rulelab
    add_documents "$stage/$name" $linux
    cp "$target_dir/$linux/release/rulelab" .ci/package/{install.sh,rulelab.desktop} "$stage/$name"
    cp host/icon.png "$stage/$name/rulelab.png"
    tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$output/$name.tar.gz" "$name"
    checksum "$name.tar.gz"
}

package_windows() {
    local name=rulelab-$version-x86_64-windows
    icotool --create --raw host/icon.png --output "$stage/rulelab.ico"
    x86_64-w64-mingw32-windres -I "$stage" -D "VERSION=$version" -D "NUMBERS=${version//./,}" \
        .ci/package/rulelab.rc -O res -o "$stage/rulelab.res"
    add_documents "$stage/$name" $windows /usr/share/doc/mingw-w64-common/copyright
    # Explorer starts the .exe, which has no console. A shell prefers the .com, and waits for it.
    for kind in WINDOWS:exe CONSOLE:com; do
        cargo rustc --locked --release --target $windows -p rulelab --bin rulelab -- \
            "-Clink-arg=$stage/rulelab.res" "-Clink-arg=/SUBSYSTEM:${kind%:*}"
        cp "$target_dir/$windows/release/rulelab.exe" "$stage/$name/rulelab.${kind#*:}"
    done
    rm -f "$output/$name.zip"
    (cd "$stage" && zip -qr "$output/$name.zip" "$name")
    checksum "$name.zip"
}

package_linux
package_windows
