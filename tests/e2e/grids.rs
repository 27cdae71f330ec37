//! Klein bottles, cross-surfaces, spheres, shifted tori, tubes and strips.

use crate::golly::bgolly;
use crate::lifelike_families::write_soup;
use crate::support::naive::{Grid, Live, Next, conway, cyclic, normalized, soup};
use crate::workbench::Workbench;

/// For a cell in the copy that is this many worlds across and down, where it is in the original.
type Tiling = fn((i64, i64), (i64, i64), i64) -> (i64, i64);

/// The side of the square worlds here.
const SIDE: i64 = 36;

/// Each grid, with how many copies across and down make a plain torus, and how they lie.
const COVERS: [(&str, (i64, i64), Tiling); 8] = [
    ("wrap-x+12", (1, 3), |(x, y), (_, down), n| ((x + 12 * down) % n, y)),
    ("wrap-y-18", (2, 1), |(x, y), (across, _), n| (x, (y - 18 * across).rem_euclid(n))),
    ("klein-x", (1, 2), |(x, y), (_, down), n| ([x, n - 1 - x][down as usize], y)),
    ("klein-y", (2, 1), |(x, y), (across, _), n| (x, [y, n - 1 - y][across as usize])),
    ("klein-x+1", (1, 2), |(x, y), (_, down), n| ([x, (2 * n - 2 - x) % n][down as usize], y)),
    ("klein-y+1", (2, 1), |(x, y), (across, _), n| (x, [y, (2 * n - 2 - y) % n][across as usize])),
    ("cross-surface", (2, 2), |(x, y), (across, down), n| {
        ([x, n - 1 - x][down as usize], [y, n - 1 - y][across as usize])
    }),
    ("sphere", (2, 2), |(x, y), copy, n| match copy {
        (0, 0) => (x, y),
        (1, 0) => (y, n - 1 - x),
        (0, 1) => (n - 1 - y, x),
        _ => (n - 1 - x, n - 1 - y),
    }),
];

/// Under a rule with no direction, a world with seams goes as its copies do on a larger torus.
fn after_on_cover(
    start: &Grid,
    (across, down): (i64, i64),
    tiling: Tiling,
    steps: u32,
    next: Next,
) -> Live {
    let (width, height) = (across * SIDE, down * SIDE);
    let state = |index: i64| {
        let (x, y) = (index % width, index / width);
        let (x, y) = tiling((x % SIDE, y % SIDE), (x / SIDE, y / SIDE), SIDE);
        start.cells[(y * SIDE + x) as usize]
    };
    let mut cover =
        Grid { width, height, wraps: true, cells: (0..width * height).map(state).collect() };
    (0..steps).for_each(|_| cover.step(next));
    let rows = cover.cells.chunks(width as usize).take(SIDE as usize);
    Grid { cells: rows.flat_map(|row| row[..SIDE as usize].to_vec()).collect(), ..start.clone() }
        .live()
}

#[test]
fn worlds_with_seams_go_as_their_copies_on_a_torus() {
    let bench = Workbench::new();
    let rules: [(&str, u16, u32, Next); 2] =
        [("B3/S23", 2, 30, &conway), ("R4/T20/C3/NM", 3, 4, &|at, _| cyclic(3, 20, 4, true, at))];
    for (rule, states, steps, next) in rules {
        let mut start = soup(SIDE, SIDE, true, states, 3);
        start.cells.iter_mut().for_each(|state| *state += u8::from(states == 3));
        write_soup(&bench, &start, rule);
        for (edges, copies, tiling) in COVERS {
            let world = format!("soup.rle --size {SIDE}x{SIDE} --edges {edges} --threads 2");
            let expected = after_on_cover(&start, copies, tiling, steps, next);
            assert!(
                bench.cells(&format!("{world} --steps {steps}")) == expected,
                "{rule} on {edges}"
            );
        }
    }
}

#[test]
fn tubes_and_strips_go_as_long_finite_worlds() {
    let bench = Workbench::new();
    for (rule, steps) in [("B3/S23", 70), ("345/2/4", 40), ("R7,C2,S40-90,B30-50", 9)] {
        for (width, height) in [(70, 5), (20, 131)] {
            write_soup(&bench, &soup(width, height, true, 2, 1), rule);
            for (endless, finite) in [
                (format!("T0,{height}"), format!("T400,{height}")),
                (format!("T{width},0"), format!("T{width},400")),
                (format!("P0,{height}"), format!("P400,{height}")),
                (format!("P{width},0"), format!("P{width},400")),
            ] {
                let [ours, expected] = [&endless, &finite].map(|grid| {
                    bench.cells(&format!("soup.rle --rule {rule}:{grid} --steps {steps}"))
                });
                assert!(ours == expected, "{rule}:{endless}");
                assert!(!ours.is_empty() || rule.starts_with('R'), "{rule}:{endless}");
            }
        }
    }
}

#[test]
fn every_grid_survives_a_pattern_file_and_a_saved_world() {
    let bench = Workbench::new();
    for grid in [
        "T30+5,20",
        "T30,20-2",
        "K30*,20",
        "K30,20*",
        "K30*+1,20",
        "K30,20*+1",
        "C30,20",
        "S30",
        "T0,20",
        "T30,0",
        "P0,20",
        "P30,0",
    ] {
        write_soup(&bench, &soup(30, 20, true, 2, 7), &format!("B36/S23:{grid}"));
        bench.succeeds("run soup.rle --steps 5 --out half.toml --out half.rle");
        assert!(bench.read("half.rle").contains(&format!("rule = B36/S23:{grid}\n")), "{grid}");
        assert!(bench.read("half.toml").starts_with("format = 2"));
        let straight = bench.cells("soup.rle --steps 25");
        assert!(!straight.is_empty());
        for file in ["half.toml", "half.rle"] {
            assert!(bench.cells(&format!("{file} --steps 20")) == straight, "{file} on {grid}");
        }
    }
}

/// On this Klein bottle, column -3 goes on as column 2.
#[test]
fn random_order_events_fields_and_measures_cross_a_twisted_seam() {
    let bench = Workbench::new();
    bench.write("seed.rle", "#CXRLE Pos=-3,-3\nx = 1, y = 1\no!");
    let world = "seed.rle --size 8x6 --edges klein-x --seed 1";
    let columns = |cells: Live| {
        Vec::from_iter(std::collections::BTreeSet::from_iter(cells.keys().map(|cell| cell.1)))
    };

    bench.write("rise.ca", "states 2\n0 -> 1 if at(0, 1) == 1 or at(0, -1) == 1\nmeasure seen = total(at(0, -1) * x)\n");
    assert_eq!(
        columns(bench.cells(&format!("{world} --rule rise --update async --steps 1"))),
        [-3, 2]
    );
    bench.write("low.rle", "#CXRLE Pos=-3,2\nx = 1, y = 1\no!");
    assert_eq!(
        bench.json("low.rle --size 8x6 --edges klein-x --rule rise --steps 0")["measures"]["seen"],
        2.0
    );

    // The same events are drawn on each grid, but those at the edges reach other cells.
    let wandering = |edges: &str| {
        bench.json(&format!("--rule may-leonard --size 9x7 --edges {edges} --seed 2 --steps 20"))
    };
    assert_ne!(wandering("klein-x")["counts"], wandering("wrap")["counts"]);
    assert_ne!(wandering("klein-x")["counts"], wandering("dead")["counts"]);

    bench.write("flow.ca", "field u = 0 in 0..1\nstart u = x == -3 and y == -3\nnext u = at(0, 1).u\nmeasure place = total(u * x)\n");
    assert_eq!(
        bench.json("flow.ca --size 8x6 --edges klein-x --steps 1")["measures"]["place"],
        2.0
    );
}

#[test]
fn what_does_not_suit_a_grid_is_refused_with_the_cause() {
    let bench = Workbench::new();
    bench.write("tall.rle", "x = 1, y = 9, rule = B3/S23:T0,4\no8$o!");
    bench.write("blocks.ca", "states 2\nneeds edges wrap\nany -> at(1, 0)\n");
    bench.write("even.ca", "states 2\nneeds size multiple of 2\nany -> at(1, 0)\n");
    for (options, message) in [
        ("--rule B3/S23:S30,20", "a sphere must be square"),
        ("--rule life --edges klein-x+1 --size 31x20", "use 32x20"),
        ("--rule B3/S23:K30*,20*", "has two twists"),
        ("--rule B3/S23:K30*,20+1", "only on its twisted edges"),
        ("--rule B3/S23:T30+1,20+1", "has two shifts"),
        ("--rule B3/S23:C0,20", "cannot be endless"),
        ("--rule B3/S23:P30+1,20", "cannot be shifted"),
        ("--rule B3/S23:Q30", "is not readable"),
        ("--rule B3/S23:S30 --engine bits", "only the `bytes` engine"),
        ("blocks.ca --edges klein-x", "a Klein bottle, since it is made for other edges"),
        ("even.ca --edges klein-x", "since it has needs about the world's size"),
        ("--rule forest-fire --edges tube-x", "an endless tube, since it may depend on chance"),
        ("--rule forest-fire --edges strip-x", "edges wrap or a world with dead edges\n"),
        ("--rule sand --edges tube-x", "since it is updated in random order"),
        ("--rule gray-scott --edges tube-x", "has fields, so it cannot run on an endless tube"),
        ("tall.rle", "does not fit in the world of height 4; it needs a height of 9"),
    ] {
        bench.fails(&format!("run {options} --steps 1"), message);
    }
}

#[test]
fn a_glider_winds_around_a_tube_and_ends_on_a_strip() {
    let bench = Workbench::new();
    bench.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    bench.succeeds(
        "sweep glider.rle --size 10x10 --vary edges=tube-x,strip-x --steps 200 --out fates.csv",
    );
    let table = bench.read("fates.csv");
    assert!(
        table.contains("tube-x,1,periodic,40,40,5,") && table.contains("strip-x,1,frozen"),
        "{table}"
    );
}

#[test]
#[ignore = "needs Golly"]
fn soups_on_every_grid_equal_bgolly() {
    let bench = Workbench::new();
    let grids = [
        "T66+5,37",
        "T66,37-40",
        "T66-1,37",
        "K66*,37",
        "K66,37*",
        "K66,37",
        "K66*+1,37",
        "K66*-3,37",
        "K67,38*+1",
        "K67*+1,38",
        "C66,37",
        "S66",
        "T0,37",
        "T66,0",
        "P0,37",
        "P66,0",
    ];
    for (seed, grid) in (0..).zip(grids) {
        for (rule, states, algorithm) in
            [("B3/S23", 2, "QuickLife"), ("B2/S34H", 2, "QuickLife"), ("345/2/4", 3, "Generations")]
        {
            write_soup(&bench, &soup(66, 37, true, states, seed), &format!("{rule}:{grid}"));
            let expected = bgolly(&bench, algorithm, &bench.path("soup.rle"), 40);
            let ours = normalized(&bench.cells("soup.rle --steps 40"));
            assert!(!ours.is_empty() && ours == expected, "{rule}:{grid}");
        }
    }
}
