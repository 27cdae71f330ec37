# shellcheck shell=bash
# Sets Cargo up to build for other systems on Debian or Ubuntu. Source this from the project's root,
# and call one of the use_ functions. What Debian lacks comes from conda-forge, through micromamba.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/rulelab-cross
rust_version=$(rustc --version | cut -d' ' -f2)

apt_install() {
    if ! dpkg -s "$@" >/dev/null 2>&1; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    fi
}

# Usage: conda_install FOLDER ARGUMENTS... The folder is in $tools, and is filled only once.
conda_install() {
    local folder=$tools/$1
    shift
    if [ ! -e "$folder/.complete" ]; then
        rm -rf "$folder"
        micromamba create -y -q -p "$folder" -c conda-forge "$@" >&2
        touch "$folder/.complete"
    fi
}

# Usage: set_for_target TARGET SETTING VALUE, as in `set_for_target "$windows" LINKER lld`.
set_for_target() {
    local target=${1^^}
    export "CARGO_TARGET_${target//-/_}_$2=$3"
}

# Prints the folder that has Rust's standard library for a target: rustup's, or else conda-forge's.
sysroot_for() {
    local own
    own=$(rustc --print sysroot)
    if [ -d "$own/lib/rustlib/$1" ]; then
        echo "$own"
    else
        conda_install "std-$1-$rust_version" --no-deps "rust-std-$1=$rust_version"
        echo "$tools/std-$1-$rust_version"
    fi
}

# Messages of panics name source files, and a package should not tell where it was built.
hidden_paths="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"

windows=x86_64-pc-windows-msvc
use_windows() {
    apt_install gcc-mingw-w64-x86-64-win32
    # Rust asks for kernel32.lib, where MinGW has libkernel32.a.
    local libraries=$tools/windows-libraries archive name sysroot
    mkdir -p "$libraries"
    for archive in /usr/x86_64-w64-mingw32/lib/lib*.a; do
        name=${archive##*/lib}
        [ -e "$libraries/${name%.a}.lib" ] || ln -s "$archive" "$libraries/${name%.a}.lib"
    done
    # Rust names this library of Visual Studio's, but calls nothing in it.
    x86_64-w64-mingw32-ar rc "$libraries/legacy_stdio_definitions.lib"
    sysroot=$(sysroot_for $windows)
    set_for_target $windows LINKER "$PWD/.ci/cross/link-windows.sh"
    set_for_target $windows RUSTFLAGS "--sysroot=$sysroot -Lnative=$libraries $hidden_paths"
    export CC_x86_64_pc_windows_msvc=x86_64-w64-mingw32-gcc AR_x86_64_pc_windows_msvc=x86_64-w64-mingw32-ar
}

# A program runs with the glibc that it was linked to, or any later one. This one is from 2012.
oldest_glibc=2.17
linux=x86_64-unknown-linux-gnu
use_old_linux() {
    conda_install "glibc-$oldest_glibc" "sysroot_linux-64=$oldest_glibc" libgcc
    old_system=$tools/glibc-$oldest_glibc/x86_64-conda-linux-gnu/sysroot
    # This system's copy of the unwinder needs a newer glibc.
    ln -sf "$tools/glibc-$oldest_glibc/lib/libgcc_s.so.1" "$old_system/usr/lib64"
    local flags=("--sysroot=$old_system" "-B$old_system/usr/lib64" "-L$old_system/usr/lib64")
    set_for_target $linux RUSTFLAGS "${flags[*]/#/-Clink-arg=} $hidden_paths"
    export CFLAGS_x86_64_unknown_linux_gnu="${flags[*]}"
}

arm=aarch64-unknown-linux-gnu
use_arm() {
    apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    # conda-forge lags behind with the standard library for Arm, so it is built from its source.
    local sysroot=$tools/std-$arm-$rust_version
    local libraries=$sysroot/lib/rustlib/$arm/lib
    set_for_target $arm LINKER aarch64-linux-gnu-gcc
    if [ ! -d "$libraries" ]; then
        conda_install "rust-src-$rust_version" --no-deps "rust-src=$rust_version"
        RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked -Cembed-bitcode=yes' cargo build --quiet --release \
            --manifest-path "$tools/rust-src-$rust_version/lib/rustlib/src/rust/library/sysroot/Cargo.toml" \
            --features panic-unwind,backtrace --target $arm --target-dir "$sysroot/build"
        mkdir -p "$libraries.new"
        cp "$sysroot/build/$arm/release/deps/"*.{rlib,rmeta} "$libraries.new"
        mv "$libraries.new" "$libraries"
        rm -r "$sysroot/build"
    fi
    set_for_target $arm RUSTFLAGS "--sysroot=$sysroot"
}
