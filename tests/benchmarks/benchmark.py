#!/usr/bin/env python3
"""Measures all that docs/performance.md reports. Run it with nothing else running."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from harness import Bench

MODULES = (
    "life_and_rps hashlife lifelike_families table_families plugins formulas fields events window"
)
# The features by which numpy chooses its AVX-512 code.
NUMPY_AVX512 = (
    "AVX512F AVX512CD AVX512_KNL AVX512_KNM AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL AVX512_SPR"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rulelab", type=Path, default=Path("target/release/rulelab"))
    parser.add_argument("--isa", default="avx2", help="the widest instructions [default: avx2]")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", metavar="PART", help="such as life or gemini")
    for option, meaning in [
        ("--gemini", "Gemini, as a macrocell file"),
        ("--lifelib", "a program that prints lifelib's seconds for 1000 generations of a file"),
        ("--first-release", "rulelab as built from commit 457c90d"),
        ("--events-peer", "takes SIDE EXCHANGE GENERATIONS RUNS, and prints generations a second"),
    ]:
        parser.add_argument(option, type=Path, help=meaning)
    options = parser.parse_args()
    if options.isa != "avx512":
        # numpy reads this as it is imported, so the modules are imported only now.
        os.environ["NPY_DISABLE_CPU_FEATURES"] = NUMPY_AVX512
    parts = {part.__name__: part for name in MODULES.split() for part in import_module(name).PARTS}
    if unknown := set(options.only or []) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}; choose among {', '.join(parts)}")

    print("| Work | Generations, time | Peer | Speed over the peer's | Peak memory |")
    print("|---|---|---|---|---|")
    for name in options.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Bench(options, Path(folder)))


if __name__ == "__main__":
    main()
