#!/usr/bin/env python3
"""Measures rulelab beside Golly and lifelib, and prints the tables of docs/performance.md.

Each time is that of a whole process, less the same command with no steps. Commands take turns, and
the best time of each counts, since noise only ever adds time. Run it with nothing else running.
With a display, it also measures the window.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

PATTERNS = Path("/usr/share/golly/Patterns")
RPS = "R1/T3/C3/NM"
# Chosen for their variety, and not used in tuning.
OTHER_PATTERNS = [
    ("HashLife/catacryst.mc", 24),
    ("HashLife/metapixel-galaxy.mc.gz", 17),
    ("HashLife/hexadecimal.mc.gz", 19),
    ("HashLife/jagged.mc", 25),
    ("HashLife/unlimited-novelty.mc", 20),
    ("Life/Methuselahs/iwona.rle", 24),
]


@dataclass
class Work:
    """A command that takes the number of generations as its last argument."""

    command: list[str]
    steps: int
    full: float = math.inf
    empty: float = math.inf
    # What rulelab says that its steps took.
    reported: float | None = None
    peak_bytes: int = 0

    def measure(self) -> None:
        self.empty = min(self.empty, self.run(0))
        self.full = min(self.full, self.run(self.steps))

    def run(self, steps: int) -> float:
        started = time.perf_counter()
        process = subprocess.Popen([*self.command, str(steps)], stdout=subprocess.PIPE)
        output = process.stdout.read() if process.stdout else b""
        # The peak is that of the largest process, which for rulelab is the worker.
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"failed: {' '.join(self.command)} {steps}")
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)
        seconds = time.perf_counter() - started
        if steps and "--json" in self.command:
            self.reported = min(self.reported or math.inf, json.loads(output)["step_seconds"])
        return seconds

    @property
    def seconds(self) -> float:
        # A soup takes longer to count than its ash, which would flatter the difference.
        return max(self.full - self.empty, self.reported or 0)

    @property
    def rate(self) -> float:
        return self.steps / self.seconds


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder

    def ours(self, arguments: str, steps: int, threads: int = 1) -> Work:
        command = [str(self.options.rulelab), "run", "--dir", str(self.folder), "--seed", "1"]
        command += ["--isa", self.options.isa] if self.options.isa else []
        command += ["--json", "--threads", str(threads)]
        return Work([*command, *arguments.split(), "--steps"], steps)

    def golly(self, algorithm: str, file: Path, steps: int, *more: str) -> Work:
        command = ["bgolly", "-q", "-q", "-s", f"{self.folder}/", "-a", algorithm, *more]
        return Work(["sh", "-c", 'exec "$@" "$0"', str(file), *command, "-m"], steps)

    def race(self, *works: Work) -> None:
        for _ in range(self.options.repeats):
            for work in works:
                work.measure()

    def start(self, name: str, arguments: str) -> Path:
        file = self.folder / name
        self.ours(f"{arguments} --out {file}", 0).run(0)
        return file

    def life(self) -> None:
        soup = self.start(
            "soup.rle", "--rule B3/S23 --size 2048x2048 --edges infinite --density 0.5"
        )
        torus = self.ours(f"{soup} --size 2048x2048", 1000)
        plane = self.ours(str(soup), 1000)
        quicklife = self.golly("QuickLife", soup, 1000, "-i", "1000")
        self.race(torus, plane, quicklife)
        row("Life, 2048² soup on the plane", plane, "QuickLife", quicklife.rate)
        if self.options.lifelib:
            seconds = math.inf
            for _ in range(self.options.repeats):
                seconds = min(seconds, float(subprocess.check_output([self.options.lifelib, soup])))
                torus.measure()
                plane.measure()
            row("Life, 2048² soup on the plane", plane, "lifelib", 1000 / seconds)
            row("Life, 2048² soup on a torus", torus, "lifelib, on the plane", 1000 / seconds)

    def rock_paper_scissors(self) -> None:
        variables = [f"var {name}={{0,1,2,3}}" for name in "abcde"]
        lines = [
            f"{c},{c % 3 + 1},{c % 3 + 1},{c % 3 + 1},a,b,c,d,e,{c % 3 + 1}" for c in (1, 2, 3)
        ]
        head = ["@RULE RPS", "@TABLE", "n_states:4", "neighborhood:Moore", "symmetries:permute"]
        (self.folder / "RPS.rule").write_text("\n".join([*head, *variables, *lines, ""]))
        world = self.start("rps.rle", f"--rule {RPS} --size 512x512")
        theirs = self.folder / "rps-golly.rle"
        theirs.write_text(world.read_text().replace(RPS, "RPS"))
        loader = self.golly("RuleLoader", theirs, 100)
        at_once = self.ours(str(world), 10_000)
        in_turn = self.ours(f"{world} --update async", 200)
        self.race(at_once, in_turn, loader)
        row("Rock-paper-scissors, 512²", at_once, "RuleLoader", loader.rate)
        row("The same, asynchronous", in_turn, "RuleLoader, synchronous", loader.rate)

    def hashlife(self) -> None:
        named = [
            (PATTERNS / "Life/Methuselahs/lidka-predecessor.rle", 30),
            (PATTERNS / "HashLife/demonoid-c512-hashlife-friendly.mc.gz", 18),
        ]
        self.leaps([*named, (self.options.gemini, 16)] if self.options.gemini else named)

    def other_patterns(self) -> None:
        self.leaps([(PATTERNS / name, log) for name, log in OTHER_PATTERNS])

    def leaps(self, patterns: list[tuple[Path, int]]) -> None:
        ratios = []
        for file, log in patterns:
            ours = self.ours(f"{file} --memory 2000", 1 << log)
            golly = self.golly("HashLife", file, 1 << log, "-M", "2000", "-i", str(1 << log))
            self.race(ours, golly)
            memory = f"{ours.peak_bytes >> 20} MiB against {golly.peak_bytes >> 20}"
            row(f"`{file.name}` to 2^{log}", ours, "HashLife", golly.rate, memory)
            ratios.append(ours.rate / golly.rate)
        print(f"| Their geometric mean | | | {math.prod(ratios) ** (1 / len(ratios)):.1f}× | |")

    def large_worlds(self) -> None:
        for name, rule, steps in [("Life", "B3/S23", 1000), ("Rock-paper-scissors", RPS, 200)]:
            small = self.ours(f"--rule {rule} --size 4096x4096", steps)
            large = self.ours(f"--rule {rule} --size 16384x16384", steps)
            shared = self.ours(f"--rule {rule} --size 16384x16384", steps, threads=2)
            self.race(small, large, shared)
            memory = f"{large.peak_bytes / 16384**2:.2f} bytes a cell"
            row(f"{name}, 16384²", large, "itself at 4096², for each cell", small.rate / 16, memory)
            row("The same on two threads", shared, "one thread", large.rate)

    @contextmanager
    def window_on(self, arguments: str) -> Iterator[Callable[[], dict[Path, int]]]:
        """Opens the window, and yields a way to read each worker's generation from its beacon."""
        command = [str(self.options.rulelab), "--dir", str(self.folder), *arguments.split()]
        process = subprocess.Popen(command, env={**os.environ, "TMPDIR": str(self.folder)})

        def generations() -> dict[Path, int]:
            found = {}
            with suppress(OSError):
                for beacon in self.folder.glob("rulelab-*/beacon"):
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

    def window(self) -> None:
        preset = self.folder / "flat-out.toml"
        for name, rule, side in [
            ("Rock-paper-scissors", RPS, 512),
            ("Rock-paper-scissors", RPS, 4096),
            ("Day & Night", "B3678/S34678", 4096),
        ]:
            preset.write_text(
                f"rule = '{rule}'\nspeed = 'unlimited'\n[world]\nsize = [{side}, {side}]"
            )
            for threads in (1, 2):
                with self.window_on(f"{preset} --threads {threads} --seed 1") as generations:
                    first = max(generations().values())
                    time.sleep(2)
                    shown = Work([], max(generations().values()) - first, full=2, empty=0)
                plain = self.ours(str(preset), shown.steps, threads)
                self.race(plain)
                row(
                    f"{name}, {side}², in the window, --threads {threads}",
                    shown,
                    "`run`",
                    plain.rate,
                )

    def reloads(self) -> None:
        for language, source, comment in [
            ("rust", "rust/src/lib.rs", "//"),
            ("c", "c/c.c", "//"),
            ("formula", "formula.ca", "#"),
        ]:
            new = [str(self.options.rulelab), "new", language, "--lang", language]
            subprocess.run([*new, "--dir", self.folder], check=True, capture_output=True)
            preset = self.folder / "presets" / language / "start.toml"
            preset.parent.mkdir(parents=True, exist_ok=True)
            preset.write_text("speed = 500")
            times = []
            with self.window_on(f"--rule {language}") as generations:
                for edit in range(5):
                    old, started = generations(), time.perf_counter()
                    with (self.folder / "rules" / source).open("a") as file:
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


def row(work: str, ours: Work, peer: str, peer_rate: float, memory: str = "") -> None:
    speed = f"{ours.steps} in {ours.seconds:.3f} s" if "2^" not in work else f"{ours.seconds:.2f} s"
    print(f"| {work} | {speed} | {peer} | {ours.rate / peer_rate:.2f}× | {memory} |", flush=True)


def run_parts(
    parser: argparse.ArgumentParser,
    parts: list[str],
    measure: Callable[[argparse.Namespace, Path, str], None],
) -> None:
    """Adds the common options, and measures each chosen part in a scratch workbench."""
    parser.add_argument("--rulelab", type=Path, default=Path("target/release/rulelab"))
    parser.add_argument("--isa", help="the widest instruction set for rulelab")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    print("| Work | Generations, time | Peer | Speed over the peer's | Peak memory |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            measure(options, Path(folder), part)


def run_functions(description: str | None, *functions: Callable[[Bench], None]) -> None:
    """Like `run_parts`, where each part is a function and goes by its name."""
    parts = {function.__name__: function for function in functions}

    def measure(options: argparse.Namespace, folder: Path, part: str) -> None:
        parts[part](Bench(options, folder))

    run_parts(argparse.ArgumentParser(description=description), list(parts), measure)


def main() -> None:
    parts = ["life", "rock_paper_scissors", "hashlife", "other_patterns", "large_worlds"]
    parts += ["window", "reloads"] if os.environ.get("DISPLAY") else []
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gemini", type=Path, help="Gemini, as a macrocell file")
    parser.add_argument(
        "--lifelib",
        type=Path,
        help="a program that prints lifelib's seconds for 1000 generations of an RLE file",
    )
    run_parts(parser, parts, lambda options, folder, part: getattr(Bench(options, folder), part)())


if __name__ == "__main__":
    main()
