#!/usr/bin/env bash
# Type-checks for Windows and macOS, with rustup's targets if they are installed, else conda-forge's.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
for target in "${targets[@]}"; do
    if [ ! -d "$(rustc --print sysroot)/lib/rustlib/$target" ]; then
        toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/rulelab-cross
        if [ ! -x "$toolchain/bin/cargo" ]; then
            packages=(rust "${targets[@]/#/rust-std-}")
            micromamba create -y -q -p "$toolchain" -c conda-forge "${packages[@]/%/=1.96.0}"
        fi
        export PATH="$toolchain/bin:$PATH"
    fi
    # conda-forge's compiler expects its own C toolchain unless it is told otherwise.
    RULELAB_CHECK_ONLY=1 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        cargo check --locked --workspace --target "$target" --target-dir target/cross
done
