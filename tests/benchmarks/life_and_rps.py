"""Life and rock-paper-scissors, beside lifelib, Golly and the first release."""

import math
import re
import subprocess

from harness import RPS, Bench, row


def life(bench: Bench) -> None:
    soup = bench.soup("B3/S23", 2048, "infinite")
    torus = bench.ours(f"{soup} --size 2048x2048", 1000)
    plane = bench.ours(str(soup), 1000)
    quicklife = bench.golly("QuickLife", soup, 1000, "-i", "1000")
    bench.race(torus, plane, quicklife)
    row("Life, 2048² soup on the plane", plane, "QuickLife", quicklife.rate)
    if lifelib := bench.peer("lifelib"):
        seconds = math.inf
        for _ in range(bench.options.repeats):
            seconds = min(seconds, float(subprocess.check_output([lifelib, soup])))
            torus.measure()
            plane.measure()
        row("Life, 2048² soup on the plane", plane, "lifelib", 1000 / seconds)
        row("Life, 2048² soup on a torus", torus, "lifelib, on the plane", 1000 / seconds)


def threads_on_the_plane(bench: Bench) -> None:
    for rule in ("B3/S23", "B3/S2-i34q"):
        soup = bench.soup(rule, 4096, "infinite")
        alone, shared = (bench.ours(str(soup), 1000, threads) for threads in (1, 2))
        bench.race(alone, shared)
        row(f"{rule}, 4096² soup on the plane, two threads", shared, "one thread", alone.rate)


def rock_paper_scissors(bench: Bench) -> None:
    variables = [f"var {name}={{0,1,2,3}}" for name in "abcde"]
    lines = [f"{c},{c % 3 + 1},{c % 3 + 1},{c % 3 + 1},a,b,c,d,e,{c % 3 + 1}" for c in (1, 2, 3)]
    head = ["@RULE RPS", "@TABLE", "n_states:4", "neighborhood:Moore", "symmetries:permute"]
    (bench.folder / "RPS.rule").write_text("\n".join([*head, *variables, *lines, ""]))
    world = bench.start("rps.rle", f"--rule {RPS} --size 512x512")
    theirs = bench.folder / "rps-golly.rle"
    theirs.write_text(world.read_text().replace(RPS, "RPS"))
    loader = bench.golly("RuleLoader", theirs, 100)
    at_once = bench.ours(str(world), 10_000)
    in_turn = bench.ours(f"{world} --update async", 200)
    bench.race(at_once, in_turn, loader)
    row("Rock-paper-scissors, 512²", at_once, "RuleLoader", loader.rate)
    row("The same, asynchronous", in_turn, "RuleLoader, synchronous", loader.rate)


def random_order(bench: Bench) -> None:
    if first_release := bench.peer("first-release"):
        for side, steps in [(512, 200), (4096, 4)]:
            world = f"--rule {RPS} --size {side}x{side} --update async"
            now, then = bench.ours(world, steps), bench.ours(world, steps, program=first_release)
            bench.race(now, then)
            row(f"Rock-paper-scissors in random order, {side}²", now, "457c90d", then.rate)


def large_worlds(bench: Bench) -> None:
    for name, rule, steps in [("Life", "B3/S23", 1000), ("Rock-paper-scissors", RPS, 200)]:
        small = bench.ours(f"--rule {rule} --size 4096x4096", steps)
        large = bench.ours(f"--rule {rule} --size 16384x16384", steps)
        shared = bench.ours(f"--rule {rule} --size 16384x16384", steps, threads=2)
        bench.race(small, large, shared)
        memory = f"{large.peak_bytes / 16384**2:.2f} bytes a cell"
        row(f"{name}, 16384²", large, "itself at 4096², for each cell", small.rate / 16, memory)
        row("The same on two threads", shared, "one thread", large.rate)


def wide_ranges(bench: Bench) -> None:
    works = {
        radius: bench.ours(f"--rule R{radius}/T{3 * radius}/C3/NM --size 512x512", 400)
        for radius in (1, 2, 5, 10, 20)
    }
    bench.race(*works.values())
    for radius, work in works.items():
        row(f"Rock-paper-scissors, range {radius}", work, "itself at range 1", works[1].rate)


def instruction_sets(bench: Bench) -> None:
    """What `rulelab bench` prints, for every instruction set of this processor."""
    for rule in ("rps", "life", "forest-fire", "ecosystem"):
        command = [str(bench.options.rulelab), "bench", rule, "--dir", str(bench.folder)]
        table = subprocess.check_output(command, text=True)
        for way, speed, gain in re.findall(r"  (\w.*?) +([\d.]+) +([\d.]+)x", table):
            print(f"| `{rule}`: {way} | {speed} billion cells a second | scalar | {gain}× | |")


PARTS = [
    life,
    threads_on_the_plane,
    rock_paper_scissors,
    random_order,
    large_worlds,
    wide_ranges,
    instruction_sets,
]
