#!/usr/bin/env bash
# Installs the last commit from git and from its packaged crates, and tries each binary elsewhere.
set -euo pipefail
cd "$(dirname "$0")/.."

project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

try() {
    local rulelab=("$scratch/$1/bin/rulelab" --dir "$scratch/$1/workbench")
    "${rulelab[@]}" run --preset small-world --steps 5 --json | grep -F '"population":10000,'
    "${rulelab[@]}" run --preset gosper-glider-gun --steps 30 --json | grep -F '"population":41,'
    PATH=/nonexistent "${rulelab[@]}" run --rule wireworld --steps 1
    "${rulelab[@]}" new mine
    CARGO_NET_OFFLINE=true "${rulelab[@]}" check mine
}

# Debug builds, which reuse the dependencies that the tests compiled, and optimize nothing else.
install=(cargo install --quiet --debug --target-dir "$project/target")
for manifest in "$project"/Cargo.toml "$project"/rules/*/Cargo.toml; do
    crate=$(sed -n 's/^name = "\(rulelab.*\)"/\1/p' "$manifest" | head -n 1)
    [ -z "$crate" ] || install+=(--config "profile.dev.package.$crate.opt-level=0")
done
"${install[@]}" --locked --git "file://$project" --root from-git rulelab
try from-git

git clone --quiet "$project" clone
cargo package --quiet --workspace --no-verify --manifest-path clone/Cargo.toml --target-dir packages
patches=()
for crate in packages/package/*.crate; do
    # Packaged files all have one old date, so Cargo would take an earlier run's build for fresh.
    tar --touch -xzf "$crate"
    folder=$(basename "$crate" .crate)
    case ${folder%-*} in
    rulelab) host=$folder ;;
    *) patches+=(--config "patch.crates-io.${folder%-*}.path='$scratch/$folder'") ;;
    esac
done
rm -rf clone
"${install[@]}" "${patches[@]}" --path "$host" --root from-crates
try from-crates
