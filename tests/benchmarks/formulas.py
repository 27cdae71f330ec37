"""Formulas, beside the built-in rules and numpy."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from harness import Bench, row

SIDE = 512
TEMPTATION = np.float32(1.85)
MUTATION = "any -> 1 + random(colors) if chance(0.01)\n"
# The built-in formula compares whole counts. This one has a real payoff, as the paper does.
REAL_PAYOFFS = """\
param temptation = 1.85 in 1.0..3.0
states cooperator, defector
let partners = count(cooperator) + (self == cooperator)
let payoff = if self == defector then partners * temptation else partners
let best = max(payoff, highest(other.payoff))
any -> self if payoff == best
any -> highest(if other.payoff == best then other else 0)
start if chance(0.1) then defector else cooperator
"""
OFFSETS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]

Cells = NDArray[np.uint8]


def rps_formula(bench: Bench) -> None:
    bench.new_rule("rps-formula", "--from", "rps")
    bench.new_rule("mutants", "--from", "rps")
    with (bench.folder / "rules" / "mutants.ca").open("a") as file:
        file.write(MUTATION)
    world = f"--size {SIDE}x{SIDE} --set colors=3 --set threshold=3"
    for order, steps in [("sync", 10_000), ("async", 200)]:
        built_in, twin, mutants = (
            bench.ours(f"--rule {rule} {world} --update {order}", steps)
            for rule in ("rps", "rps-formula", "mutants")
        )
        bench.race(built_in, twin, mutants)
        row(f"Rock-paper-scissors, {order}", twin, "`rps`", built_in.rate)
        row(f"The same with mutation, {order}", mutants, "`rps`", built_in.rate)


def life_formula(bench: Bench) -> None:
    bench.new_rule("life-formula", "--from", "life")
    built_in, twin = (
        bench.ours(f"--rule {rule} --size 2048x2048 --density 0.5", 3000)
        for rule in ("life", "life-formula")
    )
    bench.race(built_in, twin)
    row("Life, 2048²", twin, "`life`", built_in.rate)


def over_square(operation: np.ufunc, cells: Cells) -> Cells:
    """Combines each cell with its eight neighbors on a torus, by rows and then by columns."""
    padded = np.pad(cells, 1, mode="wrap")
    rows = operation(operation(padded[:-2], padded[1:-1]), padded[2:])
    result: Cells = operation(operation(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return result


def step_with_counts(defects: Cells) -> Cells:
    cooperates = 1 - defects
    partners = over_square(np.add, cooperates)
    best_cooperator = over_square(np.maximum, partners * cooperates)
    best_defector = over_square(np.maximum, partners * defects) * TEMPTATION
    # At this temptation, there are no ties.
    return (best_defector > best_cooperator).astype(np.uint8)


def step_with_real_payoffs(defects: Cells) -> Cells:
    cooperates = 1 - defects
    partners = cooperates.copy()
    for offset in OFFSETS:
        partners += np.roll(cooperates, offset, axis=(0, 1))
    payoff = partners * np.where(defects, TEMPTATION, np.float32(1))
    best, result = payoff, defects
    for offset in OFFSETS:
        theirs = np.roll(payoff, offset, axis=(0, 1))
        result = np.where(theirs > best, np.roll(defects, offset, axis=(0, 1)), result)
        best = np.maximum(best, theirs)
    return result


def numpy_rate(step: Callable[[Cells], Cells]) -> float:
    steps = 300
    defects = (np.random.default_rng(1).random((SIDE, SIDE)) < 0.1).astype(np.uint8)
    started = time.perf_counter()
    for _ in range(steps):
        defects = step(defects)
    seconds = time.perf_counter() - started
    if abs(1 - defects.mean() - 0.318) > 0.02:
        raise SystemExit("the numpy version is not Nowak and May's model")
    return steps / seconds


def nowak_and_may(bench: Bench) -> None:
    file = bench.folder / "real-payoffs.ca"
    file.write_text(REAL_PAYOFFS)
    for name, rule, step in [
        ("with whole counts", "--rule prisoners-dilemma", step_with_counts),
        ("with real payoffs", str(file), step_with_real_payoffs),
    ]:
        formula = bench.ours(f"{rule} --size {SIDE}x{SIDE}", 3000)
        rates = []
        for _ in range(bench.options.repeats):
            formula.measure()
            rates.append(numpy_rate(step))
        row(f"Nowak and May, {name}", formula, "the same in numpy", max(rates))


PARTS = [rps_formula, life_formula, nowak_and_may]
