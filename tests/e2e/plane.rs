//! The infinite plane from the command line. `host/src/engine/tests` tests the engines themselves.

use crate::support::assert_says;
use crate::support::naive::soup;
use crate::workbench::Workbench;

#[test]
fn the_r_pentomino_settles_at_1103_with_116_cells_on_every_engine() {
    let bench = Workbench::new();
    for engine in ["auto", "bytes", "bits", "hash"] {
        let population = |steps| {
            bench.json(&format!("--preset r-pentomino --engine {engine} --steps {steps}"))["population"].clone()
        };
        assert_eq!([1102, 1103, 1104, 3001].map(population), [118, 116, 116, 116], "{engine}");
    }
}

#[test]
fn rules_in_c_run_on_hashlife() {
    let bench = Workbench::new();
    bench.succeeds("new mine --lang c");
    bench.write("in.rle", soup(70, 70, false, 3, 1).rle());
    for rule in ["mine", "wireworld"] {
        bench.write("placed.rle", format!("#CXRLE Pos=-35,-35\n{}", bench.read("in.rle")));
        let run =
            |how: &str| bench.cells(&format!("placed.rle --rule {rule} --seed 1 --steps 23 {how}"));
        assert!(run("--engine hash") == run("--size 200x200 --edges dead"), "{rule}");
    }
}

#[test]
fn auto_keeps_a_soup_direct_and_takes_a_gun_to_a_billion() {
    let bench = Workbench::new();
    assert_eq!(
        bench.json("--rule B3/S23 --size 512x512 --edges infinite --steps 200")["engine"],
        "bits"
    );
    let gun = bench.json("--preset gosper-glider-gun --steps 1000000020");
    assert_eq!(
        (&gun["engine"], &gun["population"]),
        (&"hash".into(), &(36 + 5 * (1_000_000_020 / 30)).into())
    );
    assert_eq!(gun["counts"][0], serde_json::Value::Null);
}

#[test]
fn a_limit_stops_the_run_with_the_world_intact() {
    let bench = Workbench::new();
    let outcome = bench.run("run --preset glider --steps 9000000000000000000 --out out.mc");
    assert_says(&outcome.err, "would leave the plane");
    assert_eq!(
        (outcome.status, &bench.json("out.mc --steps 0")["population"]),
        (Some(1), &5.into())
    );
    for engine in ["bytes", "bits", "hash"] {
        bench.fails(&format!("run out.mc --steps 1000 --engine {engine}"), "would leave the plane");
        let seeds = "--rule B2/S --size 64x64 --edges infinite --seed 1";
        bench.fails(
            &format!("run {seeds} --steps 100000 --memory 1 --engine {engine} --out full.rle"),
            "raise it with --memory",
        );
        let generation = &bench.json("full.rle --steps 0")["generation"];
        assert!(
            bench.cells("full.rle --steps 0")
                == bench.cells(&format!("{seeds} --steps {generation}")),
            "{engine}"
        );
    }
}

#[test]
fn a_combination_with_no_engine_is_refused_by_name() {
    let bench = Workbench::new();
    bench.fails("run --steps 1 --rule life --engine hash", "needs the infinite plane");
}

#[test]
fn a_refused_engine_is_blamed_on_its_own_flag() {
    let bench = Workbench::new();
    bench.fails("run --steps 1 --rule rps --engine hash", "--engine: the `hash` engine needs");
    bench.fails("run --steps 1 --size 64x64 --engine bits", "--engine: the `bits` engine needs");
    bench.fails("run --steps 1 --rule lenia --engine bits", "--engine: this rule has fields");
    bench.fails("run --steps 1 --rule lenia --update async", "--update: this rule has fields");
}

#[test]
fn the_gate_computes_and() {
    let bench = Workbench::new();
    let gate = bench.cells("--preset and-gate --steps 0");
    for (middle, right) in [(false, false), (false, true), (true, false), (true, true)] {
        let kept = gate.keys().filter(|&&(_, x)| x < 40 || if x < 120 { middle } else { right });
        bench.write("gate.lif", kept.map(|(y, x)| format!("{x} {y}\n")).collect::<String>());
        // Only the output flies down and to the left along this lane.
        let cells = bench.cells("gate.lif --steps 3000");
        let output =
            cells.keys().filter(|&&(y, x)| y > 150 && (140..200).contains(&(x + y))).count();
        assert_eq!(
            (output > 300, output == 0),
            (middle && right, !(middle && right)),
            "{middle} {right}: {output}"
        );
    }
}
