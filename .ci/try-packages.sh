#!/usr/bin/env bash
# Usage: .ci/try-packages.sh DIR
# Unpacks what package.sh wrote into DIR, and tests it: on an old glibc, and under Wine.
set -euo pipefail
# With random addresses, the heap of Debian's Wine now and then lands where Windows must have a page
# of its own, and that process fails to start.
[ -n "${HAS_FIXED_ADDRESSES:-}" ] || HAS_FIXED_ADDRESSES=1 exec setarch --addr-no-randomize "$0" "$@"
packages=$(realpath "${1:?name the folder of the packages}")
cd "$(dirname "$0")/.."
source .ci/cross/toolchains.sh
source .ci/cross/wine.sh

apt_install unzip patchelf desktop-file-utils
use_wine
scratch=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT

(cd "$packages" && sha256sum --check ./*.sha256)
export RULELAB_UNPACKED="$scratch/Café downloads"
mkdir "$RULELAB_UNPACKED"
tar -xzf "$packages"/rulelab-*-linux.tar.gz -C "$RULELAB_UNPACKED"
unzip -q "$packages"/rulelab-*-windows.zip -d "$RULELAB_UNPACKED"

# A copy that loads the old glibc, and none of this system's libraries, must pass `check`. That runs
# every built-in rule.
(
    use_old_linux
    cp "$RULELAB_UNPACKED"/*-linux/rulelab "$scratch/on-old-glibc"
    patchelf --set-interpreter "$old_system/lib64/ld-linux-x86-64.so.2" "$scratch/on-old-glibc"
    env -i LD_LIBRARY_PATH="$old_system/lib64:$old_system/usr/lib64" \
        "$scratch/on-old-glibc" check --dir "$scratch/empty"
)

# The tests know the project by a path with no drive, so they must work on the drive that has it.
wine reg add 'HKCU\Environment' /v TMP /d "$(winepath --windows "$scratch")" /f >/dev/null

# Wine keeps the display with which it starts, so the window's test gets a fresh Wine.
window_test=packages::on_windows_a_formula
wineserver --kill || true
cargo test --locked --test e2e -- --ignored $window_test
wineserver --kill || true
# Otherwise Wine would start its services anew for most commands.
wineserver --persistent
wine cmd /c exit </dev/null >/dev/null 2>&1
cargo test --locked --test e2e -- --ignored packages:: --skip $window_test

# The end-to-end tests, built for Windows, run the packaged program. So the program that is built
# with them needs neither optimization nor rules.
use_windows
set_for_target $windows RUNNER wine
RULELAB_UNDER_TEST=$(winepath --windows "$RULELAB_UNPACKED"/*-windows/rulelab.com)
export RULELAB_UNDER_TEST CC=$windows_gcc\\gcc.exe WINEPATH=$windows_gcc
# The other modules test the rules and the formats at length, which no system changes.
modules=(abi arrays authoring commands files frozen languages promises saving survival sweep windows)
mapfile -t skipped < <(sed -n 's/^[a-z].*/--skip=&/p' .ci/cross/not-under-wine.txt)
HOST_CC=cc RULELAB_CHECK_ONLY=1 CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false \
    cargo test --locked --target $windows --target-dir "${CARGO_TARGET_DIR:-target}/cross" --test e2e -- \
    "${modules[@]/%/::}" presets::a_preset_may_be_named "${skipped[@]}"
