"""Times commands against each other.

Each time is that of a whole process, less the same command with no steps. Commands take turns, and
the best time of each counts, since noise only ever adds time.
"""

import argparse
import json
import math
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

PATTERNS = Path("/usr/share/golly/Patterns")
RPS = "R1/T3/C3/NM"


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

    def ours(
        self, arguments: str, steps: int, threads: int = 1, program: Path | None = None
    ) -> Work:
        command = [
            str(program or self.options.rulelab),
            "run",
            "--dir",
            str(self.folder),
            "--seed",
            "1",
        ]
        command += ["--isa", self.options.isa, "--json", "--threads", str(threads)]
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

    def soup(self, rule: str, side: int, edges: str) -> Path:
        preset = self.folder / "soup.toml"
        preset.write_text(f"rule = '{rule}'\n[start]\ndensity = 0.5\n")
        return self.start("soup.rle", f"{preset} --size {side}x{side} --edges {edges}")

    def new_rule(self, name: str, *how: str) -> None:
        command = [str(self.options.rulelab), "new", name, *how, "--dir", str(self.folder)]
        subprocess.run(command, check=True, capture_output=True)

    def peer(self, option: str) -> Path | None:
        """The file that this option names. Without it, a row says what is left out."""
        file: Path | None = getattr(self.options, option.replace("-", "_"))
        if file is None:
            print(f"| Left out for want of `--{option}` | | | | |")
        return file


def row(work: str, ours: Work, peer: str, peer_rate: float, memory: str = "") -> None:
    speed = f"{ours.steps} in {ours.seconds:.3f} s" if "2^" not in work else f"{ours.seconds:.2f} s"
    print(f"| {work} | {speed} | {peer} | {ours.rate / peer_rate:.2f}× | {memory} |", flush=True)


def peak_memories(ours: Work, peer: Work) -> str:
    return f"{ours.peak_bytes >> 20} MiB against {peer.peak_bytes >> 20}"
