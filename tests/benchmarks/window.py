"""The window's speed, and the time from a save to the new rule. These need a display."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness import RPS, Bench, Work, row


@contextmanager
def window_on(bench: Bench, arguments: str) -> Iterator[Callable[[], dict[Path, int]]]:
    """Opens the window, and yields a way to read each worker's generation from its beacon."""
    command = [str(bench.options.rulelab), "--dir", str(bench.folder), *arguments.split()]
    command += ["--isa", bench.options.isa]
    process = subprocess.Popen(command, env={**os.environ, "TMPDIR": str(bench.folder)})

    def generations() -> dict[Path, int]:
        found = {}
        with suppress(OSError):
            for beacon in bench.folder.glob("rulelab-*/beacon"):
                found[beacon] = int.from_bytes(beacon.read_bytes()[:8], sys.byteorder)
        return found

    try:
        while max(generations().values(), default=0) < 10:
            if process.poll() is not None:
                raise SystemExit(f"failed: {' '.join(command)}")
            time.sleep(0.1)
        time.sleep(1.5)
        yield generations
    finally:
        process.terminate()
        process.wait()
        time.sleep(0.2)


def window(bench: Bench) -> None:
    preset = bench.folder / "flat-out.toml"
    for name, rule, side in [
        ("Rock-paper-scissors", RPS, 512),
        ("Rock-paper-scissors", RPS, 4096),
        ("Day & Night", "B3678/S34678", 4096),
    ]:
        preset.write_text(f"rule = '{rule}'\nspeed = 'unlimited'\n[world]\nsize = [{side}, {side}]")
        for threads in (1, 2):
            with window_on(bench, f"{preset} --threads {threads} --seed 1") as generations:
                first = max(generations().values())
                time.sleep(2)
                shown = Work([], max(generations().values()) - first, full=2, empty=0)
            plain = bench.ours(str(preset), shown.steps, threads)
            bench.race(plain)
            row(
                f"{name}, {side}², in the window, --threads {threads}",
                shown,
                "`run`",
                plain.rate,
            )


def reloads(bench: Bench) -> None:
    for language, source, comment in [
        ("rust", "rust/src/lib.rs", "//"),
        ("c", "c/c.c", "//"),
        ("formula", "formula.ca", "#"),
    ]:
        bench.new_rule(language, "--lang", language)
        preset = bench.folder / "presets" / language / "start.toml"
        preset.parent.mkdir(parents=True, exist_ok=True)
        preset.write_text("speed = 500")
        times = []
        with window_on(bench, f"--rule {language}") as generations:
            for edit in range(5):
                old, started = generations(), time.perf_counter()
                with (bench.folder / "rules" / source).open("a") as file:
                    file.write(f"{comment} {edit}\n")
                # A trial takes one step, so a new worker that takes more has taken over.
                begun: dict[Path, int] = {}
                while not any(
                    0 < now and begun.setdefault(worker, now) + 1 < now
                    for worker, now in generations().items()
                    if worker not in old
                ):
                    time.sleep(0.005)
                times.append(time.perf_counter() - started)
                time.sleep(0.5)
        print(f"| From save to running, {language} | {statistics.median(times):.2f} s | | | |")


PARTS = [window, reloads] if os.environ.get("DISPLAY") else []
