//! The built-in formulas that have fields, against numpy and published figures.

use std::f64::consts::TAU;
use std::process::Command;

use crate::fields::{arrays, field_in, npy_of_field, npz};
use crate::tables::{mean_and_deviation, numbers};
use crate::workbench::{Outcome, Workbench};

const SIDE: usize = 128;

/// The center of mass on a torus, along each axis as the mean direction on a circle.
fn center(values: &[f32]) -> [f64; 2] {
    [1, SIDE].map(|stride| {
        let (mut sine, mut cosine) = (0.0, 0.0);
        for (index, &value) in values.iter().enumerate() {
            let angle = (index / stride % SIDE) as f64 * TAU / SIDE as f64;
            sine += f64::from(value) * angle.sin();
            cosine += f64::from(value) * angle.cos();
        }
        sine.atan2(cosine) / TAU * SIDE as f64
    })
}

/// A creature's mean mass over generations 500 to 1000, and how far it gets in each of them.
fn mass_and_speed(bench: &Workbench, start: &str) -> (f64, f64) {
    let options = format!("{start} --size {SIDE}x{SIDE} --steps 500 --out now.toml");
    let mut before = center(&field_in(&arrays(bench, &options), "a"));
    let mut way = [0.0; 2];
    let mut masses = Vec::new();
    // In 50 generations none gets halfway around the torus.
    for _ in 0..10 {
        let now = center(&field_in(
            &arrays(bench, "now.toml --steps 50 --out now.toml --out mass.csv"),
            "a",
        ));
        masses.extend(numbers(&bench.read("mass.csv"), "mass"));
        for axis in 0..2 {
            let half = SIDE as f64 / 2.0;
            way[axis] += (now[axis] - before[axis] + half).rem_euclid(SIDE as f64) - half;
        }
        before = now;
    }
    (mean_and_deviation(&masses).0, way[0].hypot(way[1]) / 500.0)
}

/// Bert Chan's species, with the masses and the speeds that his own cells have in numpy. One of them
/// only circles.
const SPECIES: [(&str, f64, Option<f64>); 4] = [
    ("orbium", 73.65, Some(0.623)),
    ("gyrorbium", 97.98, None),
    ("scutium", 139.56, Some(0.356)),
    ("hydrogeminium", 699.3, Some(0.426)),
];

#[track_caller]
fn assert_is_of_species(
    bench: &Workbench,
    start: &str,
    (_, mass, speed): (&str, f64, Option<f64>),
) {
    let (found_mass, found_speed) = mass_and_speed(bench, start);
    let is_near = |found: f64, expected: f64| (found / expected - 1.0).abs() < 0.01;
    let has_speed = speed.map_or(found_speed < 0.05, |speed| is_near(found_speed, speed));
    assert!(is_near(found_mass, mass) && has_speed, "{start}: {found_mass}, {found_speed}");
}

#[test]
fn the_creatures_of_the_presets_are_of_their_species() {
    let bench = Workbench::new();
    for species in SPECIES {
        assert_is_of_species(&bench, &format!("--preset lenia/{}", species.0), species);
    }
    assert_is_of_species(&bench, "--preset two-drops", SPECIES[0]);
}

#[test]
fn the_lenia_soup_neither_dies_nor_settles() {
    let bench = Workbench::new();
    let [earlier, later] = [600, 700].map(|steps| {
        field_in(
            &arrays(
                &bench,
                &format!("--preset restless-soup --size 128x128 --seed 1 --steps {steps}"),
            ),
            "a",
        )
    });
    let change: f32 = earlier.iter().zip(&later).map(|(a, b)| (a - b).abs()).sum();
    assert!(change / later.len() as f32 > 0.05, "{change}");
}

#[test]
fn the_gray_scott_presets_cover_different_shares_and_only_the_waves_keep_moving() {
    let bench = Workbench::new();
    for (preset, share, keeps_moving) in [
        ("worms", 0.05..0.3, false),
        ("dividing-spots", 0.25..0.45, false),
        ("maze", 0.6..0.8, false),
        ("holes", 0.82..0.97, false),
        ("wavelets", 0.1..0.35, true),
        ("boiling", 0.3..0.55, true),
    ] {
        let earlier = field_in(
            &arrays(&bench, &format!("--preset {preset} --seed 1 --steps 6000 --out now.toml")),
            "v",
        );
        let later = field_in(&arrays(&bench, "now.toml --steps 100"), "v");
        let share_of = |count: usize| count as f64 / later.len() as f64;
        let covered = share_of(later.iter().filter(|&&v| v > 0.1).count());
        let moved =
            share_of(earlier.iter().zip(&later).filter(|&(a, b)| (a - b).abs() > 0.05).count());
        assert!(
            share.contains(&covered) && (moved > 0.1) == keeps_moving,
            "{preset}: {covered}, {moved}"
        );
    }
}

#[test]
fn amoebae_gather_and_none_is_gained_or_lost() {
    let bench = Workbench::new();
    for (crawling, crowding) in [(1, 2.0..4.0), (0, 0.9..1.1)] {
        let options = format!("--preset streams --size 80x80 --seed 1 --set crawling={crawling}");
        bench.succeeds(&format!("run {options} --steps 800 --every 8 --out a.csv"));
        let table = bench.read("a.csv");
        assert_eq!(mean_and_deviation(&numbers(&table, "population")).1, 0.0);
        assert!(crowding.contains(numbers(&table, "crowding").last().unwrap()), "{table}");
    }
}

#[test]
#[ignore = "needs Python with numpy and pandas"]
fn both_models_agree_with_numpy_in_float64_after_20_generations() {
    let bench = Workbench::new();
    let program = r#"
import subprocess, sys, numpy as np
random = np.random.default_rng(1)

def rulelab(options, **fields):
    np.savez("in.npz", **fields)
    subprocess.run([sys.argv[1], *f"run in.npz --dir . --steps 20 --out out.npz {options}".split()], check=True)
    return np.load("out.npz")

def padded(field, width, edges, rest):
    return np.pad(field, width, "wrap") if edges == "wrap" else np.pad(field, width, constant_values=rest)

for edges in ["wrap", "dead"]:
    u, v = (random.random((2, 45, 70)) * [[[1.0]], [[0.5]]]).astype("f4").astype("f8")
    ours = rulelab(f"--rule gray-scott --set feed=0.03 --set kill=0.055 --edges {edges}", u=u, v=v)
    def laplacian(field, rest):
        p = padded(field, 1, edges, rest)
        return p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * field
    for _ in range(20):
        u, v = (u + 0.2 * laplacian(u, 1) - u * v * v + 0.03 * (1 - u),
                v + 0.1 * laplacian(v, 0) + u * v * v - 0.085 * v)
    assert abs(ours["u"] - u).max() < 2e-6 and abs(ours["v"] - v).max() < 2e-6, edges

    for radius, mu, sigma, rings in [(13, 0.15, 0.03, [1]), (9, 0.2, 0.04, [1, 0.25]), (18, 0.26, 0.036, [0.5, 1, 0.75])]:
        a = (2 * mu * random.random((45, 70))).astype("f4").astype("f8")
        heights = " ".join(f"--set ring{n + 1}={height}" for n, height in enumerate(rings))
        ours = rulelab(f"--rule lenia --set radius={radius} --set mu={mu} --set sigma={sigma} {heights} --edges {edges}", a=a)
        r = len(rings) * np.hypot(*np.mgrid[-radius:radius + 1, -radius:radius + 1]) / radius
        kernel = np.array(rings + [0, 0])[r.astype(int)] * (4 * (r % 1) * (1 - r % 1)) ** 4
        for _ in range(20):
            windows = np.lib.stride_tricks.sliding_window_view(padded(a, radius, edges, 0), kernel.shape)
            mean = np.einsum("yxij,ij->yx", windows, kernel / kernel.sum())
            a = np.clip(a + (2 * np.maximum(0, 1 - (mean - mu) ** 2 / (9 * sigma**2)) ** 4 - 1) / 10, 0, 1)
        assert a.std() > 0.05 and abs(ours["a"] - a).max() < 3e-4, (edges, radius, a.std(), abs(ours["a"] - a).max())
"#;
    let mut python = Command::new("python3");
    python.args(["-c", program, env!("CARGO_BIN_EXE_rulelab")]).current_dir(bench.path(""));
    let outcome = Outcome::of(&mut python);
    assert_eq!(outcome.status, Some(0), "{}", outcome.err);
}

mod shared {
    use super::*;
    use crate::support::naive::read_rle;
    use crate::support::project;

    #[test]
    #[ignore = "needs ../shared"]
    fn chans_creatures_keep_their_mass_and_speed() {
        let bench = Workbench::new();
        let catalog = std::fs::read_to_string(project("../shared/patterns/lenia.json"));
        let catalog: serde_json::Value =
            serde_json::from_str(&catalog.expect("../shared is beside the project")).unwrap();
        assert_eq!(catalog.as_array().unwrap().len(), SPECIES.len());
        for (creature, species) in catalog.as_array().unwrap().iter().zip(SPECIES) {
            let mut values = vec![0.0; SIDE * SIDE];
            let text =
                format!("#CXRLE Pos=0,0\nx = 0, y = 0\n{}", creature["cells"].as_str().unwrap());
            for ((y, x), level) in read_rle(&text) {
                values[y as usize * SIDE + x as usize] = f32::from(level) / 255.0;
            }
            bench.write("in.npz", npz(&[("a", npy_of_field(SIDE, &values))]));
            let params = &creature["params"];
            let mut options = String::from("in.npz --rule lenia");
            for (ours, theirs) in
                [("radius", "R"), ("time_steps", "T"), ("mu", "m"), ("sigma", "s")]
            {
                options += &format!(" --set {ours}={}", params[theirs]);
            }
            for (ring, height) in (1..).zip(params["b"].as_str().unwrap().split(',')) {
                let (above, below) = height.split_once('/').unwrap_or((height, "1"));
                options += &format!(
                    " --set ring{ring}={}",
                    above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap()
                );
            }
            assert_is_of_species(&bench, &options, species);
        }
    }
}
