"""`isotropic`, `larger-than-life` and `history`, beside Golly.

Where one program is far faster it takes more generations, but only on a torus, where a generation
costs the same early and late.
"""

import math
from pathlib import Path

from harness import PATTERNS, Bench, row

LARGER = "Larger than Life"
# Seeded random bits, but for birth on 0: the costliest kind of table.
RANDOM_MAP = (
    "MAPdbFlIkpYt5HfavHYMD5hzcS7hsPRxCcQPDRMQYnrLx571dR+RG/OwqPYEXNhEOV4G8zOppZ2LmEWxunJLZm/NQ"
)
TWO_STATE_RULES = [
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("LeapLife", "B2n3/S23-q"),
    ("`B3/S234c`", "B3/S234c"),
    ("`B34kz/S23`", "B34kz/S23"),
    ("`B3-q/S23`", "B3-q/S23"),
    ("`B3/S23-a4i`", "B3/S23-a4i"),
    ("`B3-cnqy/S23-k4r`", "B3-cnqy/S23-k4r"),
    ("A long rule", "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8"),
    ("A random MAP", RANDOM_MAP),
]


def majority(neighborhood: str, radius: int) -> str:
    """A vote that leans a little to life, since Golly does no work on a world that has died."""
    span = range(-radius, radius + 1)
    reaches = {
        "M": [radius for _ in span],
        "N": [radius - abs(dy) for dy in span],
        "C": [math.isqrt(radius * radius + radius - dy * dy) for dy in span],
    }[neighborhood]
    size = sum(2 * reach + 1 for reach in reaches)
    counts = f"{size * 49 // 100 + 1}..{size}"
    return f"R{radius},C0,M1,S{counts},B{counts},N{neighborhood}"


def versus(bench: Bench, work: str, algorithm: str, file: Path, steps: int, times: int = 1) -> None:
    """rulelab takes `times` as many generations as Golly."""
    # Golly takes long steps only when told to, and cannot on a finite grid.
    leap = [] if times > 1 or algorithm == LARGER else ["-i", str(steps)]
    engine = "hash" if algorithm == "HashLife" else "auto"
    ours = bench.ours(f"{file} --memory 2000 --engine {engine}", steps * times)
    rules = f"{PATTERNS.parent}/Rules/"
    golly = bench.golly(algorithm, file, steps, "-M", "2000", "-s", rules, *leap)
    bench.race(ours, golly)
    row(work, ours, algorithm, golly.rate)


def isotropic_soups(bench: Bench) -> None:
    for name, rule in TWO_STATE_RULES:
        soup = bench.soup(rule, 1024, "infinite")
        auto, bits = (bench.ours(f"{soup} --engine {engine}", 2000) for engine in ("auto", "bits"))
        golly = bench.golly("QuickLife", soup, 2000, "-M", "2000", "-i", "2000")
        bench.race(auto, bits, golly)
        row(f"{name}, 1024² soup on the plane", auto, "QuickLife", golly.rate)
        row("The same", auto, "`--engine bits`", bits.rate)


def isotropic_states(bench: Bench) -> None:
    rule = "345/2a3/8"
    plane = bench.soup(rule, 512, "infinite")
    versus(bench, f"`{rule}`, 512² soup on the plane", "Generations", plane, 64)
    torus = bench.soup(rule, 512, "wrap")
    versus(bench, f"`{rule}`, 512² torus", "Generations", torus, 16, times=40)


def isotropic_leaps(bench: Bench) -> None:
    for name, log in [
        ("Sierpinski-builder.rle", 40),
        ("pondpuffer-spaceship.rle", 14),
        ("infinite-binary-ruler-generator.rle", 28),
        ("JustFriends/oscillators.rle", 16),
        ("JustFriends/p8256c4dirtyrake.rle", 30),
    ]:
        file = PATTERNS / "Non-Totalistic" / name
        versus(bench, f"`{file.name}` to 2^{log}", "HashLife", file, 1 << log)


def larger_tori(bench: Bench) -> None:
    for name, letter, cases in [
        ("Moore", "M", [(2, 40, 5), (10, 40, 5), (500, 20, 5)]),
        ("Von Neumann", "N", [(2, 10, 20), (10, 10, 20), (500, 5, 20)]),
        ("Circular", "C", [(2, 10, 20), (10, 5, 40), (100, 1, 40)]),
    ]:
        for radius, steps, times in cases:
            soup = bench.soup(majority(letter, radius), 1024, "wrap")
            versus(bench, f"{name}, range {radius}, 1024² torus", LARGER, soup, steps, times)


def larger_patterns(bench: Bench) -> None:
    for name, steps in [
        ("SlowShip.rle", 20_000),
        ("SoldierBugs.rle", 2000),
        ("BugCollection.rle", 1000),
        ("GunCollection.rle", 200),
        ("R100-NN-bug.rle", 100),
        ("R100-alien-bug.rle", 200),
        ("R500-alien-bug.rle", 10),
    ]:
        versus(bench, f"`{name}`", LARGER, PATTERNS / "Larger-than-Life" / name, steps)


def larger_ranges(bench: Bench) -> None:
    works = {
        radius: bench.ours(f"--rule {majority('M', radius)} --size 4096x4096", 40)
        for radius in (2, 10, 100, 500)
    }
    bench.race(*works.values())
    for radius, work in works.items():
        row(f"Moore, range {radius}, 4096² torus", work, "itself at range 2", works[2].rate)


def larger_neighborhoods(bench: Bench) -> None:
    """Golly 3.3 has none of these, so the peer is its Moore vote at the same range."""
    for radius in (2, 10):
        cells = (2 * radius + 1) ** 2
        bits = "".join(f"{(7 * index + 3) % 16:x}" for index in range(cells // 4))
        weights = "".join(str(1 + index % 7) for index in range(cells))
        moore = bench.soup(majority("M", radius), 1024, "wrap")
        golly = bench.golly(LARGER, moore, 40, "-M", "2000")
        works = {}
        for name in [*"2BD+X*#HA3", f"@{bits}", f"W{weights}"]:
            # With birth and survival on these few counts, no soup dies or stands still.
            rule = f"R{radius},C2,S1-2,4,B1,3,N{name}"
            world = f"--rule {rule} --size 1024x1024 --density 0.5"
            works[name[0]] = bench.ours(world, 100)
        bench.race(golly, *works.values())
        for symbol, work in works.items():
            row(f"N{symbol}, range {radius}, 1024² torus", work, "Golly's Moore", golly.rate)


def history(bench: Bench) -> None:
    torus = bench.soup("LifeHistory", 512, "wrap")
    versus(bench, "LifeHistory, 512² torus", "RuleLoader", torus, 16, times=200)
    plane = bench.soup("LifeHistory", 512, "infinite")
    versus(bench, "LifeHistory, 512² soup on the plane", "RuleLoader", plane, 512)
    gun = bench.start("gun.rle", "--preset gosper-glider-gun --edges infinite")
    gun.write_text(gun.read_text().replace("B3/S23", "LifeHistory"))
    versus(bench, "Gosper's gun in LifeHistory to 2^40", "RuleLoader", gun, 1 << 40)


PARTS = [
    isotropic_soups,
    isotropic_states,
    isotropic_leaps,
    larger_tori,
    larger_patterns,
    larger_ranges,
    larger_neighborhoods,
    history,
]
