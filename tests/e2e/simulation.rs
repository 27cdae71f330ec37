//! The rules against a naive simulator and against their stated rates.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::faults::faulty;
use crate::support::library_name;
use crate::support::naive::{self, Grid, Live, Next, Xoshiro, soup};
use crate::workbench::{Workbench, cases, isas};

fn side() -> impl Strategy<Value = i64> {
    select(&[1, 2, 3, 5, 17, 63, 64, 65, 129][..])
}

/// Compares five generations, on every instruction set and on several thread counts.
fn compare(rule: &str, mut grid: Grid, synchronous: bool, next: Next) {
    let bench = Workbench::new();
    bench.write("in.rle", grid.rle());
    for generation in 0..5 {
        if synchronous { grid.step(next) } else { grid.step_in_random_order(next, 9, generation) }
    }
    let (edges, update) =
        (if grid.wraps { "wrap" } else { "dead" }, if synchronous { "sync" } else { "async" });
    let world = format!(
        "in.rle --rule {rule} --size {}x{} --edges {edges} --update {update}",
        grid.width, grid.height
    );
    for isa in isas() {
        for (threads, engine) in [(1, "auto"), (2, "bytes"), (5, "auto")] {
            let options = format!(
                "{world} --seed 9 --steps 5 --isa {isa} --threads {threads} --engine {engine}"
            );
            assert!(bench.cells(&options) == grid.live(), "{options}");
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn life_equals_the_naive_simulator(
        (width, height, wraps, seed) in (side(), side(), any::<bool>(), any::<u64>()),
        birth in subsequence((0..=8u8).collect::<Vec<_>>(), 0..6),
        survival in subsequence((0..=8u8).collect::<Vec<_>>(), 0..6),
        states in select(&[2u16, 2, 2, 2, 3, 4, 30, 256][..]),
        neighborhood in select(&["moore", "moore", "von-neumann", "hex"][..]),
        synchronous in prop::bool::weighted(0.75),
    ) {
        let list = |set: &[u8]| set.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
        let rule = format!(
            "life --set birth={} --set survival={} --set states={states} --set neighborhood={neighborhood}",
            list(&birth), list(&survival),
        );
        let mut grid = soup(width, height, wraps, states.min(3), seed);
        // Some cells start near the last state, to see them leave it.
        grid.cells.iter_mut().filter(|state| **state == 2).for_each(|state| *state = (states - 2).max(2) as u8);
        compare(&rule, grid, synchronous, &|at, _| naive::life(&birth, &survival, states, neighborhood, at));
    }

    #[test]
    fn rock_paper_scissors_equals_the_naive_simulator(
        (width, height, wraps, seed) in (side(), side(), any::<bool>(), any::<u64>()),
        colors in select(&[2u8, 3, 3, 4, 8, 255][..]),
        threshold in 1..5usize,
        range in select(&[1i64, 1, 1, 2, 5, 9][..]),
        moore in any::<bool>(),
        synchronous in prop::bool::weighted(0.7),
    ) {
        let threshold = if colors == 255 { 1 } else { threshold * (range * range) as usize / 2 + 1 };
        let rule = format!("R{range}/T{threshold}/C{colors}/N{}", if moore { 'M' } else { 'N' });
        let grid = soup(width, height, wraps, u16::from(colors) + 1, seed);
        compare(&rule, grid, synchronous, &|at, _| naive::cyclic(colors, threshold, range, moore, at));
    }
}

#[test]
fn a_world_of_many_bands_equals_the_naive_simulator() {
    compare("R1/T3/C3/NM", soup(700, 333, true, 4, 1), true, &|at, _| {
        naive::cyclic(3, 3, 1, true, at)
    });
}

/// Saved seeds depend on this: it must never change.
#[test]
fn a_random_fill_follows_its_definition() {
    let mut expected = Live::new();
    for y in -4i64..5 {
        let mut random = Xoshiro::keyed([1, 77, 0, y as u64]);
        expected.extend((-35..35).map(|x| ((y, x), 1 + (((random.next() >> 32) * 5) >> 32) as u8)));
    }
    assert_eq!(
        Workbench::new().cells("--rule R1/T1/C5/NM --size 70x9 --seed 77 --steps 0"),
        expected
    );
}

#[test]
fn the_ecosystem_with_unlimited_food_and_harmless_waste_is_life() {
    let (bench, ground) = (Workbench::new(), soup(70, 50, true, 32, 5));
    bench.write("in.rle", ground.rle());
    let mut life = Grid { cells: ground.cells.iter().map(|state| state / 16).collect(), ..ground };
    (0..40).for_each(|_| life.step(&naive::conway));
    let mut cells = bench
        .cells("in.rle --rule ecosystem --set appetite=0 --set toxicity=0 --size 70x50 --steps 40");
    cells.retain(|_, state| *state >= 16);
    assert!(cells.len() > 100 && cells.keys().eq(life.live().keys()));
}

#[test]
fn forest_fire_grows_and_strikes_at_its_rates() {
    let bench = Workbench::new();
    let count = |density, options: &str, state: usize| {
        bench.write("start.toml", format!("rule = 'forest-fire'\n[start]\ndensity = {density}"));
        bench.json(&format!("start.toml --seed 3 {options}"))["counts"][state].as_f64().unwrap()
    };
    let within_four_sigma = |count: f64, mean: f64| {
        assert!((count - mean).abs() < 4.0 * mean.sqrt(), "{count} for {mean}")
    };
    let cells = 1024.0 * 1024.0;
    within_four_sigma(count(0, "--size 1024x1024 --steps 1 --set growth=0.01", 1), cells * 0.01);
    within_four_sigma(
        count(1, "--size 1024x1024 --steps 1 --set lightning=0.001", 2),
        cells * 0.001,
    );
    // One in a million needs many chances.
    within_four_sigma(
        count(0, "--size 1024x1024 --steps 300 --set growth=1e-6 --set lightning=0", 1),
        cells * 300e-6,
    );
    within_four_sigma(
        count(1, "--size 8192x8192 --steps 1 --set lightning=1e-6", 2),
        64.0 * cells * 1e-6,
    );
}

#[test]
fn chance_is_the_same_on_every_instruction_set_and_thread_count() {
    let bench = Workbench::new();
    for rule in ["forest-fire --set lightning=0.01", "ecosystem"] {
        let run = |how: &str| {
            bench.cells(&format!("--rule {rule} --size 130x70 --seed 4 --steps 20 {how}"))
        };
        let expected = run("--in-process --threads 1");
        assert!(isas().iter().all(|isa| run(&format!("--isa {isa} --threads 3")) == expected));
    }
}

/// Sweeps, sleeping tiles and passes of several generations begin only at sizes like these, where
/// the naive simulator is too slow. The plain `bytes` loop, checked above, stands in for it.
#[test]
fn large_worlds_are_the_same_in_one_pass_or_many() {
    let bench = Workbench::new();
    let run = |options: &str| {
        (
            bench.succeeds(&format!("run --seed 2 --out out.png {options}")),
            std::fs::read(bench.path("out.png")).unwrap(),
        )
    };
    for edges in ["wrap", "dead"] {
        for (rule, size, steps) in
            [("B3/S23", "2371x1801", 43), ("B36/S125", "700x515", 500), ("B0123/S01", "449x3", 9)]
        {
            let world = format!("--rule {rule} --size {size} --edges {edges} --steps {steps}");
            let expected = run(&format!("{world} --engine bytes"));
            assert!(
                (1..).zip(&isas()[1..]).all(|(threads, isa)| run(&format!(
                    "{world} --engine bits --threads {threads} --isa {isa}"
                )) == expected),
                "{world}"
            );
        }
    }
}

#[test]
fn several_generations_a_pass_equal_the_naive_simulator_at_the_seams() {
    for (wraps, threads) in [(true, 1), (false, 2), (true, 3)] {
        // Narrow, so that padding makes it large for the cache but not for the naive simulator.
        let (bench, mut grid) = (Workbench::new(), soup(3, 65_536, wraps, 4, 1));
        bench.write("in.rle", grid.rle());
        (0..11).for_each(|_| grid.step(&|at, _| naive::cyclic(3, 5, 2, true, at)));
        let edges = if wraps { "wrap" } else { "dead" };
        assert!(bench.cells(&format!("in.rle --rule R2/T5/C3/NM --size 3x65536 --edges {edges} --steps 11 --threads {threads}")) == grid.live());
    }
}

#[test]
fn wide_ranges_equal_the_naive_simulator() {
    for (range, threshold, moore) in [(6, 42, true), (12, 155, true), (20, 210, false)] {
        let rule = format!("R{range}/T{threshold}/C3/N{}", if moore { 'M' } else { 'N' });
        compare(&rule, soup(67, 45, true, 4, 1), true, &|at, _| {
            naive::cyclic(3, threshold, range, moore, at)
        });
    }
}

#[test]
fn sweeps_of_bits_equal_the_naive_simulator() {
    compare("B3/S23", soup(833, 259, true, 2, 1), true, &naive::conway);
    compare("B36/S125", soup(385, 17, false, 2, 1), true, &|at, _| {
        naive::life(&[3, 6], &[1, 2, 5], 2, "moore", at)
    });
}

#[test]
fn a_users_life_in_c_gets_the_bits_engine() {
    let bench = Workbench::new();
    bench.write(&library_name("mine"), faulty(&["ID=\"mine\""]));
    let [theirs, ours] = ["mine", "B3/S23"].map(|rule| {
        bench.write("start.toml", format!("rule = '{rule}'\n[start]\nseed = 1\ndensity = 0.5"));
        bench.json("start.toml --steps 99")
    });
    assert_eq!((&theirs["engine"], &theirs["counts"]), (&"bits".into(), &ours["counts"]));
}
