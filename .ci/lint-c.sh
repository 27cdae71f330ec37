#!/usr/bin/env bash
# Lints all C: the rules, the template and the tests' plugins.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp host/templates/rule.c.in "$scratch/template.c"
mapfile -t sources < <(git ls-files '*.c')
# Left out: C11's optional _s functions, and signatures that the ABI fixes.
checks='clang-analyzer-*,bugprone-*,-clang-analyzer-security.insecureAPI.*,-bugprone-easily-swappable-parameters'
clang-tidy --quiet --checks="$checks" --warnings-as-errors='*' --header-filter='rulelab\.h' \
    "${sources[@]}" "$scratch/template.c" -- -std=gnu99 -Wall -Wextra -Irules/sdk/include
