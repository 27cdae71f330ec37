#!/usr/bin/env python3
"""Measures `may-leonard` beside a plain C program, for docs/performance.md."""

import argparse
import subprocess
from pathlib import Path

from benchmark import Bench, row, run_parts

EXCHANGE = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer",
        type=Path,
        required=True,
        help="a program that takes SIDE EXCHANGE GENERATIONS RUNS, "
        "and ends its output with generations a second",
    )

    def measure(options: argparse.Namespace, folder: Path, part: str) -> None:
        side = int(part)
        steps = max(10, 40_000_000 // side**2)
        world = f"--rule may-leonard --size {side}x{side} --set exchange={EXCHANGE}"
        ours = Bench(options, folder).ours(world, steps)
        command = [str(argument) for argument in (options.peer, side, EXCHANGE, steps, 1)]
        rates = []
        for _ in range(options.repeats):
            ours.measure()
            rates.append(float(subprocess.check_output(command).split()[-1]))
        row(f"`may-leonard`, {side}²", ours, "plain C", max(rates))

    run_parts(parser, ["200", "2048"], measure)


if __name__ == "__main__":
    main()
