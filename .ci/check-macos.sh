#!/usr/bin/env bash
# Type-checks for macOS, with rustup's standard library for it if that is installed, else conda-forge's.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/cross/toolchains.sh

target=aarch64-apple-darwin
if [ ! -d "$(rustc --print sysroot)/lib/rustlib/$target" ]; then
    # conda-forge lacks that library for some versions, so this takes a compiler that has it.
    conda_install rust-for-macos rust=1.96.0 rust-std-$target=1.96.0
    export PATH="$tools/rust-for-macos/bin:$PATH"
fi
# conda-forge's compiler expects its own C toolchain unless it is told otherwise.
RULELAB_CHECK_ONLY=1 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
    cargo check --locked --workspace --all-targets --target $target --target-dir target/macos
