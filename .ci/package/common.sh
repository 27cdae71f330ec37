# shellcheck shell=bash disable=SC2034,SC2154
# What all packages share. Source this from the project's root, with $output set.

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
target_dir=${CARGO_TARGET_DIR:-$PWD/target}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CARGO_PROFILE_RELEASE_STRIP=symbols

# Usage: add_documents FOLDER TARGET [LICENSE...]
add_documents() {
    local folder=$1
    shift
    mkdir -p "$folder"
    cp -R README.md CHANGELOG.md docs "$folder"
    python3 .ci/package/licenses.py "$folder/licenses" "$@"
}

checksum() {
    (cd "$output" && shasum -a 256 "$1" | tee "$1.sha256")
}
