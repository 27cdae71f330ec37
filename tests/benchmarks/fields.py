"""`gray-scott` and `lenia`, beside numpy, scipy and plain C.

Each peer starts from the same world as rulelab, and must first give the same values.
"""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness import Bench, Work, row

SIDE = 512
LARGE_SIDE = 2048
FEED = 0.04
KILL = 0.06
# With this sigma, Lenia's world stays full at each radius.
MU = 0.15
SIGMA = 0.02
PERIOD = 10
GRAY_SCOTT = f"--rule gray-scott --set feed={FEED} --set kill={KILL} --edges wrap"
# The default preset is one creature in an empty world, so this takes the soup, with one ring.
LENIA = (
    "--preset lenia/restless-soup --set ring1=1 --set ring2=0 "
    f"--set mu={MU} --set sigma={SIGMA} --set time_steps={PERIOD} --edges wrap"
)
CHECKED_STEPS = 20
TOLERANCE = 1e-3

# The fields of a world, one behind the other.
Fields = NDArray[np.float32]
# Computes a number of generations, and leaves its argument as it is.
Peer = Callable[[Fields, int], Fields]


def gray_scott_in_plain_numpy(start: Fields, steps: int) -> Fields:
    """As the model is usually written, with `roll`."""

    def laplacian(field: Fields) -> Fields:
        total: Fields = np.roll(field, 1, 0) + np.roll(field, -1, 0)
        total += np.roll(field, 1, 1) + np.roll(field, -1, 1) - 4 * field
        return total

    u, v = start.copy()
    for _ in range(steps):
        reaction = u * v * v
        u += 0.2 * laplacian(u) - reaction + FEED * (1 - u)
        v += 0.1 * laplacian(v) + reaction - (FEED + KILL) * v
    return np.stack([u, v])


def gray_scott_in_tuned_numpy(start: Fields, steps: int) -> Fields:
    """Allocates nothing in the loop, and reads each neighbor as one contiguous slice."""
    padded = np.pad(start, ((0, 0), (1, 1), (1, 1)))
    stride = padded.shape[2]
    flat = padded.reshape(2, -1)
    u, v = flat[:, stride:-stride]
    reaction, around = np.empty_like(u), np.empty_like(u)

    def spread_and_drain(field: Fields, diffusion: float, drain: float) -> None:
        np.add(field[: -2 * stride], field[2 * stride :], out=around)
        np.add(around, field[stride - 1 : -stride - 1], out=around)
        np.add(around, field[stride + 1 : -stride + 1], out=around)
        np.multiply(around, diffusion, out=around)
        middle = field[stride:-stride]
        middle *= 1 - 4 * diffusion - drain
        middle += around

    for _ in range(steps):
        padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
        padded[:, :, 0], padded[:, :, -1] = padded[:, :, -2], padded[:, :, 1]
        np.multiply(u, v, out=reaction)
        reaction *= v
        spread_and_drain(flat[0], 0.2, FEED)
        u -= reaction
        u += FEED
        spread_and_drain(flat[1], 0.1, FEED + KILL)
        v += reaction
    return padded[:, 1:-1, 1:-1]


def lenia_in_scipy(radius: int) -> Peer:
    from scipy import fft  # type: ignore[import-not-found, import-untyped, unused-ignore]

    offsets = np.fft.fftfreq(SIDE, 1 / SIDE)
    r = np.hypot(offsets[:, None], offsets) / radius
    kernel = np.where(r < 1, (4 * r * (1 - r)) ** 4, 0)
    spectrum = fft.rfft2((kernel / kernel.sum()).astype(np.float32))

    def run(start: Fields, steps: int) -> Fields:
        a = start.copy()
        for _ in range(steps):
            product = fft.rfft2(a)
            product *= spectrum
            # This array turns from the mean into the growth, in place.
            growth = fft.irfft2(product, (SIDE, SIDE), overwrite_x=True)
            growth -= MU
            growth *= growth
            growth *= -1 / (9 * SIGMA**2)
            growth += 1
            np.clip(growth, 0, 1, out=growth)
            growth *= growth
            growth *= growth
            growth *= 2 / PERIOD
            growth -= 1 / PERIOD
            a += growth
            np.clip(a, 0, 1, out=a)
        return a

    return run


def fields_after(bench: Bench, world: str, steps: int, names: list[str], file: Path) -> Fields:
    bench.ours(f"{world} --out {file}", steps).run(steps)
    with np.load(file) as arrays:
        return np.stack([arrays[name] for name in names])


def check(peer: str, theirs: Fields, ours: Fields) -> None:
    if ours.std(axis=(1, 2)).min() < 0.01:
        raise SystemExit(f"the world is too even for a comparison with {peer}")
    difference = np.abs(theirs - ours).max()
    if theirs.dtype != np.float32 or not difference < TOLERANCE:
        raise SystemExit(f"{peer} differs from rulelab by {difference}, in {theirs.dtype}")


def rate_of(peer: Peer, start: Fields, steps: int) -> float:
    started = time.perf_counter()
    peer(start, steps)
    return steps / (time.perf_counter() - started)


def gray_scott(bench: Bench) -> None:
    # A grown maze has no subnormal numbers, which would slow each program by another amount.
    file = bench.folder / "maze.npz"
    start = fields_after(bench, f"{GRAY_SCOTT} --size {SIDE}x{SIDE}", 5000, ["u", "v"], file)
    world = f"{file} {GRAY_SCOTT}"
    expected = fields_after(bench, world, CHECKED_STEPS, ["u", "v"], bench.folder / "later.npz")
    in_numpy = {"plain": gray_scott_in_plain_numpy, "tuned": gray_scott_in_tuned_numpy}
    for peer in in_numpy.values():
        check("numpy", peer(start, CHECKED_STEPS), expected)

    source = Path(__file__).with_name("gray_scott.c")
    raw_start, raw_end = bench.folder / "start.raw", bench.folder / "end.raw"
    start.tofile(raw_start)
    loops = {}
    for index, flags in enumerate(["-O3", "-O3 -mavx2"]):
        program = bench.folder / f"gray-scott-{index}"
        subprocess.run(["cc", *flags.split(), "-o", program, source], check=True)
        loop = Work([str(word) for word in (program, SIDE, FEED, KILL, raw_start, raw_end)], 3000)
        loop.run(CHECKED_STEPS)
        check("the C loop", np.fromfile(raw_end, np.float32).reshape(start.shape), expected)
        loops[flags] = loop

    ours = bench.ours(world, 3000)
    rates = dict.fromkeys(in_numpy, 0.0)
    for _ in range(bench.options.repeats):
        for work in (ours, *loops.values()):
            work.measure()
        for kind, peer in in_numpy.items():
            rates[kind] = max(rates[kind], rate_of(peer, start, 500))
    for kind, rate in rates.items():
        row(f"`gray-scott`, {SIDE}²", ours, f"{kind} numpy in `float32`", rate)
    for flags, loop in loops.items():
        row("The same", ours, f"plain C at `{flags}`", loop.rate)


def lenia(bench: Bench) -> None:
    file = bench.folder / "soup.npz"
    for radius, steps in [(13, 500), (27, 150), (50, 50)]:
        rule = f"{LENIA} --set radius={radius}"
        start = fields_after(bench, f"{rule} --size {SIDE}x{SIDE}", 100, ["a"], file)
        world = f"{file} {rule}"
        expected = fields_after(bench, world, CHECKED_STEPS, ["a"], bench.folder / "later.npz")
        peer = lenia_in_scipy(radius)
        check("scipy", peer(start, CHECKED_STEPS), expected)

        ours = bench.ours(world, steps)
        rates = []
        for _ in range(bench.options.repeats):
            ours.measure()
            rates.append(rate_of(peer, start, 200))
        row(f"`lenia`, {SIDE}², radius {radius}", ours, "scipy's FFT in `float32`", max(rates))


def resident_bytes(pid: int) -> int:
    """Sums over a process and its descendants. A page that they share counts once."""
    total = 0
    # A process may end while it is being read.
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
            if line.startswith("Pss:"):
                total += int(line.split()[1]) * 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(resident_bytes(int(child)) for child in children.read_text().split())
    return total


def peak_bytes(work: Work) -> int:
    """Samples the host and its worker together; `Work.peak_bytes` is only the larger of the two."""
    peak = 0
    with subprocess.Popen([*work.command, str(work.steps)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.002)
    if process.returncode != 0:
        raise SystemExit(f"failed: {' '.join(work.command)} {work.steps}")
    return peak


def large_fields(bench: Bench) -> None:
    for name, rule, steps in [
        ("gray-scott", GRAY_SCOTT, 300),
        ("lenia", f"{LENIA} --set radius=13", 40),
    ]:
        world = f"{rule} --size {LARGE_SIDE}x{LARGE_SIDE}"
        alone = bench.ours(world, steps)
        shared = bench.ours(world, steps, threads=2)
        bench.race(alone, shared)
        # It runs for many generations so that it lasts long enough to be sampled.
        tiny = bench.ours(f"{rule} --size 32x32", 20_000, threads=2)
        memory = f"{(peak_bytes(shared) - peak_bytes(tiny)) / LARGE_SIDE**2:.1f} bytes a cell"
        row(f"`{name}`, {LARGE_SIDE}², on two threads", shared, "one thread", alone.rate, memory)


PARTS = [gray_scott, lenia, large_fields]
