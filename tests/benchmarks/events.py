"""`may-leonard`, beside a plain C program."""

import subprocess

from harness import Bench, row

EXCHANGE = 2


def events(bench: Bench) -> None:
    peer = bench.peer("events-peer")
    for side in (200, 2048) if peer else ():
        steps = max(10, 40_000_000 // side**2)
        ours = bench.ours(
            f"--rule may-leonard --size {side}x{side} --set exchange={EXCHANGE}", steps
        )
        command = [str(argument) for argument in (peer, side, EXCHANGE, steps, 1)]
        rates = []
        for _ in range(bench.options.repeats):
            ours.measure()
            rates.append(float(subprocess.check_output(command).split()[-1]))
        row(f"`may-leonard`, {side}²", ours, "plain C", max(rates))


PARTS = [events]
