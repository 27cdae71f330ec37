#!/usr/bin/env bash
# Builds for 64-bit Arm, and checks under QEMU that it gives the same bits as this machine's build:
# for every built-in rule, and for every stored world and formula.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/cross/toolchains.sh

target_dir=${CARGO_TARGET_DIR:-$PWD/target}
cargo build --locked --bin rulelab
use_arm
cargo build --locked --bin rulelab --target $arm --target-dir "$target_dir/cross" \
    --config profile.dev.opt-level=0 --config profile.dev.package.rulelab.opt-level=3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
native=("$target_dir/debug/rulelab" --dir "$scratch")
# QEMU cannot start a worker process, unless the kernel has been set up for that.
emulated=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$target_dir/cross/$arm/debug/rulelab" --dir "$scratch" --in-process)

compared=0
compare() {
    "${native[@]}" run "$@" --steps 23 --out "$scratch/native.npz" >/dev/null
    "${emulated[@]}" run "$@" --steps 23 --out "$scratch/emulated.npz"
    cmp "$scratch/native.npz" "$scratch/emulated.npz"
    compared=$((compared + 1))
}
for rule in $("${native[@]}" list | sed -n 's/^\([a-z0-9-]*\): .*/\1/p'); do
    compare --rule "$rule" --seed 5
done
for engine in bytes bits hash; do
    compare --rule B2-a/S12 --size 200x200 --edges infinite --seed 5 --engine $engine
done
for world in tests/worlds/format-*/*.toml; do
    compare "$world"
done
for formula in tests/worlds/formulas/*.ca; do
    compare "$formula" --size 70x18 --seed 1
done
echo "$compared runs gave the same bits."
