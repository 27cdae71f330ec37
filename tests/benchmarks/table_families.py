"""The `table` and `jvn29` rules, beside Golly's RuleLoader and JvN, on Golly's own files.

Both programs get one thread and 2000 MiB, and Golly takes all
the generations in one step, which is its fastest way.
"""

from pathlib import Path

from harness import PATTERNS, Bench, peak_memories, row

# The kind of work, the pattern, and the generations: a power of two, or Golly takes them singly.
CASES = {
    "tables": [
        ("Table, chaotic", "Other-Rules/HPP-demo.rle", 1 << 8),
        ("Table, regular", "WireWorld/primes.mc", 1 << 20),
        ("Table, regular", "Self-Rep/Devore/Devore-rep.rle", 1 << 21),
        ("Table, growing", "Loops/Evoloop.rle", 1 << 13),
        ("Table, one moving cell", "Patersons-Worms/worm-1042015.rle", 1 << 19),
    ],
    "trees": [
        ("Tree, chaotic", "Margolus/DLA.rle", 1 << 9),
        ("Tree, regular", "Loops/Langtons-Loops.rle", 1 << 16),
        ("Tree, one moving cell", "Turmites/ComputerArt.rle", 1 << 19),
        ("Tree, one moving cell", "Turmites/FibonacciSpiral.rle", 1 << 22),
    ],
    "jvn": [("JvN29", "Self-Rep/JvN/small-JvN-self-replicator.rle", 1 << 18)],
}


def copy_rules(folder: Path) -> None:
    """Golly looks for rule files in the folder itself, and rulelab in its rules/."""
    for file in (PATTERNS.parent / "Rules").glob("*.rule"):
        text = file.read_bytes()
        # This file has a tree after its table, and only the first of the two counts.
        if file.stem == "Langtons-Loops":
            text = text.replace(b"@TABLE", b"@UNUSED")
        for place in (folder, folder / "rules"):
            place.mkdir(exist_ok=True)
            (place / file.name).write_bytes(text)


def measure(bench: Bench, part: str) -> None:
    copy_rules(bench.folder)
    # Without `--rule table`, WireWorld would mean the built-in rule of that id.
    algorithm, rule = ("JvN", "jvn29") if part == "jvn" else ("RuleLoader", "table")
    for kind, name, steps in CASES[part]:
        file = PATTERNS / name
        ours = bench.ours(f"{file} --rule {rule} --memory 2000", steps)
        golly = bench.golly(algorithm, file, steps, "-M", "2000", "-i", str(steps))
        bench.race(ours, golly)
        row(f"{kind}: `{file.name}`", ours, algorithm, golly.rate, peak_memories(ours, golly))


def tables(bench: Bench) -> None:
    measure(bench, "tables")


def trees(bench: Bench) -> None:
    measure(bench, "trees")


def von_neumann(bench: Bench) -> None:
    measure(bench, "jvn")


PARTS = [tables, trees, von_neumann]
