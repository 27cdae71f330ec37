"""HashLife on Life's patterns, beside Golly's."""

from pathlib import Path

from harness import PATTERNS, Bench, peak_memories, row

CASES = [
    ("Life/Methuselahs/lidka-predecessor.rle", 30),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 18),
    ("HashLife/catacryst.mc", 24),
    ("HashLife/metapixel-galaxy.mc.gz", 17),
    ("HashLife/hexadecimal.mc.gz", 19),
    ("HashLife/jagged.mc", 25),
    ("HashLife/unlimited-novelty.mc", 20),
    ("Life/Methuselahs/iwona.rle", 24),
]


def leap(bench: Bench, file: Path, log: int) -> None:
    alone, shared = (bench.ours(f"{file} --memory 2000", 1 << log, threads) for threads in (1, 2))
    golly = bench.golly("HashLife", file, 1 << log, "-M", "2000", "-i", str(1 << log))
    bench.race(alone, shared, golly)
    row(f"`{file.name}` to 2^{log}", alone, "HashLife", golly.rate, peak_memories(alone, golly))
    row(f"To 2^{log} on two threads", shared, "one", alone.rate, peak_memories(shared, golly))


def gemini(bench: Bench) -> None:
    if file := bench.peer("gemini"):
        leap(bench, file, 16)
        leap(bench, file, 18)


def hashlife(bench: Bench) -> None:
    for name, log in CASES:
        leap(bench, PATTERNS / name, log)


PARTS = [gemini, hashlife]
