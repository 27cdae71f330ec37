"""Rules in Rust and C that are written the plain way."""

import re
import shutil
from pathlib import Path

from formulas import SIDE, numpy_rate, step_with_counts, step_with_real_payoffs
from harness import Bench, row

PROJECT = Path(__file__).parents[2]


def install(bench: Bench, name: str, language: str, source: str) -> None:
    bench.new_rule(name, "--lang", language)
    file = "src/lib.rs" if language == "rust" else f"{name}.c"
    (bench.folder / "rules" / name / file).write_text(source)
    shutil.rmtree(bench.folder / "presets" / name)
    # The first run builds it.
    bench.ours(f"--rule {name}", 0).run(0)


def plain_next(bench: Bench) -> None:
    install(bench, "dilemma", "rust", (PROJECT / "tests/plugins/dilemma.rs").read_text())
    ours = bench.ours(f"--rule dilemma --size {SIDE}x{SIDE} --density 0.1", 1000)
    for name, step in [("real payoffs", step_with_real_payoffs), ("bytes", step_with_counts)]:
        rates = []
        for _ in range(bench.options.repeats):
            ours.measure()
            rates.append(numpy_rate(step))
        row("Nowak and May as a plain `next`", ours, f"numpy with {name}", max(rates))


def tutorial(bench: Bench) -> None:
    page = (PROJECT / "docs" / "writing-rules.md").read_text()
    works = []
    for name, language in [("vote", "rust"), ("vote-c", "c")]:
        install(bench, name, language, re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)[0])
        works.append(bench.ours(f"--rule {name} --size {SIDE}x{SIDE}", 5000))
    bench.race(*works)
    row("The tutorial's rule in C", works[1], "its twin in Rust", works[0].rate)


PARTS = [plain_next, tutorial]
