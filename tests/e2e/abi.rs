//! The header equals the Rust side, and plugins from other versions run.

use std::fmt::Write;
use std::mem::offset_of;
use std::process::Command;

use rulelab_sdk::abi::{self, Growable};
use rulelab_sdk::chance;

use crate::support::faults::{caller_and_helper, faulty};
use crate::support::naive::{self, soup};
use crate::support::{assert_says, c_compiler, compile, library_name, project};
use crate::workbench::{Outcome, Workbench};

fn size_of_field<S, F>(_: fn(&S) -> &F) -> usize {
    size_of::<F>()
}

/// Each C expression with the value that the Rust side has for it.
fn expectations() -> Vec<(String, u64)> {
    let mut all = Vec::new();
    macro_rules! layouts {
        ($($c:literal $rust:ident: $($field:ident)*;)*) => {$(
            all.push((format!("sizeof(rulelab_{})", $c), size_of::<abi::$rust>() as u64));
            $(
                all.push((format!("offsetof(rulelab_{}, {})", $c, stringify!($field)), offset_of!(abi::$rust, $field) as u64));
                let size = size_of_field(|whole: &abi::$rust| &whole.$field);
                all.push((format!("sizeof(((rulelab_{} *)0)->{})", $c, stringify!($field)), size as u64));
            )*
        )*};
    }
    layouts! {
        "text" Text: size capacity data;
        "param" Param: size kind key default_value min max choices extension;
        "value" Value: size kind key integer real set text data data_length file_text_length file_text;
        "shape" Shape: size states range flags work;
        "rect" Rect: size isa width height src src_stride dst dst_stride x y generation seed world src_fields dst_fields;
        "world" World: size edges width height left top locate;
        "table" Table: size abi_major abi_minor id title params param_count create destroy step extension;
        "sink" Sink: size context set;
        "notation" Notation: size parse format random parse_fallback;
        "base" Base: size rule state;
        "site_list" SiteList: size edges width height cells stride sites count x y generation seed world;
        "sites" Sites: size update;
        "states" States: size name color icon;
        "icon" Icon: size side is_tinted pixels;
        "start_row" StartRow: size width cells x y generation seed world fields;
        "start" Start: size fill;
        "need_list" NeedList: size order_mask edge_mask width_multiple height_multiple conserved abilities;
        "needs" Needs: size describe;
        "event_plan" EventPlan: size neighbor_count neighbors rate;
        "event_list" EventList: size isa cells stride world count own other neighbor bits first_number generation seed;
        "events" Events: size describe apply;
        "field" Field: size rest name low high origin;
        "field_list" FieldList: size count fields;
        "fields" Fields: size describe;
        "measure_list" MeasureList: size quantities names range;
        "totals" Totals: size cells counts sums;
        "measures" Measures: size describe quantify finish;
        "source" Source: size name text text_length;
        "program" Program: size order handle title about warnings params param_count;
        "language" Language: size file_extension compile create destroy step extension with_defaults line_comment keywords built_ins reference;
    }
    macro_rules! constants {
        ($($name:ident)*) => { $(all.push((format!("RULELAB_{}", stringify!($name)), abi::$name as u64));)* };
    }
    constants!(OK ERROR NONE PURE QUIESCENT MAX_RANGE EDGES_WRAP EDGES_DEAD ISA_SCALAR ISA_BASELINE ISA_AVX2 ISA_AVX512);
    constants!(KIND_INTEGER KIND_REAL KIND_BOOL KIND_CHOICE KIND_SET KIND_TEXT KIND_FILE);
    constants!(SEES_EDGES MAY_FAIL FIELDS_ALONE HEXAGONAL MAX_ICON_SIDE EDGES_JOINED MAX_FIELDS ORDER_SYNC ORDER_ASYNC);
    constants!(IN_SYNC IN_ASYNC ON_WRAP ON_DEAD ON_PLANE MAX_RATE MAX_MEASURES MAX_QUANTITIES);
    all.extend([
        ("RULELAB_ABI_MAJOR".into(), abi::MAJOR.into()),
        ("RULELAB_ABI_MINOR".into(), abi::MINOR.into()),
    ]);
    let mut random = naive::Xoshiro::new(1);
    for x in
        [0, -1, 1 << 31, (1 << 31) - 1, -(1 << 31), -(1 << 31) - 1, 1 << 50, i64::MAX, -i64::MAX]
    {
        let (seed, generation, y, stream) =
            (random.next(), random.next(), random.next() as i64, random.next() as u32);
        let call = format!("rulelab_chance({seed}ULL, {generation}ULL, {x}LL, {y}LL, {stream}U)");
        all.push((call, chance(seed, generation, x, y, stream).into()));
    }
    all
}

fn header_agrees(compiler: Command, standard: &str, file: &str) {
    assert_in_c(compiler, standard, file, "rules/sdk/include", expectations());
}

/// Asserts that each C expression has its value, under the `rulelab.h` in the folder `include`.
fn assert_in_c(
    mut build: Command,
    standard: &str,
    file: &str,
    include: &str,
    expectations: Vec<(String, u64)>,
) {
    let mut program =
        String::from("#include \"rulelab.h\"\n#include <stdio.h>\nint main(void) {\n");
    for (expression, value) in expectations {
        writeln!(program, "if ({expression} != {value}U) {{ puts(\"{expression}\"); }}").unwrap();
    }
    let bench = Workbench::new();
    bench.write(file, program + "return puts(\"done\") < 0; }\n");
    build
        .args([standard, "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", "-I"])
        .arg(project(include));
    assert_eq!(Outcome::of(build.arg(bench.path(file)).arg("-o").arg(bench.path("agree"))).err, "");
    assert_eq!(Outcome::of(&mut Command::new(bench.path("agree"))).out.trim(), "done");
}

#[test]
fn the_header_equals_the_rust_side_as_c99() {
    header_agrees(c_compiler(), "-std=c99", "agree.c");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_header_equals_the_rust_side_as_cpp17() {
    header_agrees(Command::new("c++"), "-std=c++17", "agree.cpp");
}

#[test]
fn the_least_sizes_are_those_of_the_released_header() {
    let mut expectations = Vec::new();
    for (name, size, size_on_64_bits) in [
        ("text", abi::Text::FIRST_SIZE, 16),
        ("param", abi::Param::FIRST_SIZE, 56),
        ("value", abi::Value::FIRST_SIZE, 64),
        ("shape", abi::Shape::FIRST_SIZE, 16),
        ("rect", abi::Rect::FIRST_SIZE, 80),
        ("table", abi::Table::FIRST_SIZE, 72),
        ("sink", abi::Sink::FIRST_SIZE, 24),
        ("notation", abi::Notation::FIRST_SIZE, 24),
        ("site_list", abi::SiteList::FIRST_SIZE, 80),
        ("sites", abi::Sites::FIRST_SIZE, 16),
        ("states", abi::States::FIRST_SIZE, 24),
    ] {
        if cfg!(target_pointer_width = "64") {
            assert_eq!(size, size_on_64_bits, "{name}");
        }
        expectations.push((format!("sizeof(rulelab_{name})"), size as u64));
    }
    assert_in_c(c_compiler(), "-std=c99", "sizes.c", "tests/plugins/frozen", expectations);
}

/// `frozen-1.1/layout.txt` lists the expressions of that version, each with its value.
#[test]
#[cfg(target_pointer_width = "64")]
fn the_structs_and_constants_of_abi_1_1_stay_as_they_were() {
    let today = std::collections::HashMap::<String, u64>::from_iter(expectations());
    let mut released = Vec::new();
    for line in include_str!("../plugins/frozen-1.1/layout.txt").lines() {
        let (expression, value) = line.split_once(" = ").unwrap();
        let value: u64 = value.parse().unwrap();
        if expression.starts_with("sizeof(rulelab_") || expression == "RULELAB_ABI_MINOR" {
            assert!(today[expression] >= value, "{expression}");
        } else {
            assert_eq!(today[expression], value, "{expression}");
        }
        released.push((expression.to_owned(), value));
    }
    assert!(released.len() > 300);
    assert_in_c(c_compiler(), "-std=c99", "layout.c", "tests/plugins/frozen-1.1", released);
}

/// A workbench with the rule `echo`, which prints what it gets for its file parameter.
fn with_echo_rule(language: &str) -> Workbench {
    let bench = Workbench::new();
    if language == "c" {
        bench.write("rules/echo/echo.c", include_str!("../plugins/echo.c"));
    } else {
        bench.add_rust_rule("echo", include_str!("../plugins/echo.rs"));
    }
    bench
}

#[test]
fn a_file_parameter_arrives_both_decoded_and_raw() {
    let utf16 = "\u{feff}café\r\nau lait".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(Vec<u8>, &str); 3] = [
        (utf16, "28 bytes, text of 13: [café\nau lait]"),
        (b"caf\xe9 cr\xe8me\rau lait".into(), "18 bytes, text of 20: [café crème\nau lait]"),
        (Vec::new(), "0 bytes, text of 0: []"),
    ];
    for language in ["c", "rust"] {
        let bench = with_echo_rule(language);
        for (bytes, expected) in &files {
            bench.write("rules/menu.txt", bytes);
            let outcome = bench.run("run --rule echo --set file=menu --steps 1");
            assert_eq!(outcome.status, Some(0), "{}", outcome.err);
            assert_says(&outcome.err.replace('\r', ""), expected);
        }
    }
}

#[test]
#[cfg(unix)]
fn plugins_built_today_run_on_the_structs_of_abi_1_0() {
    for (language, on_plain_text, on_dos_text) in [
        ("c", "2 bytes, no text", "3 bytes, no text"),
        ("rust", "2 bytes, text of 2: [a\n]", "needs a rulelab with ABI 1.1"),
    ] {
        let bench = with_echo_rule(language);
        bench.succeeds("run --rule echo --steps 0");
        let cached = walkdir::WalkDir::new(bench.path(".cache/libraries")).into_iter().flatten();
        let library = cached
            .map(walkdir::DirEntry::into_path)
            .find(|path| path.extension() == Some(std::env::consts::DLL_EXTENSION.as_ref()))
            .unwrap();
        let mut build = c_compiler();
        build.arg(project("tests/plugins/old_host.c")).arg("-o").arg(bench.path("old_host"));
        assert_eq!(Outcome::of(build.arg("-ldl")).status, Some(0));
        let run = |contents: &str| {
            Outcome::of(Command::new(bench.path("old_host")).arg(&library).arg(contents))
        };

        let outcome = run("a\n");
        assert_eq!(outcome.status, Some(0), "{}", outcome.out);
        assert_says(&outcome.out, on_plain_text);
        assert_says(&outcome.out, "2 states; 0 becomes 1");
        assert_says(&run("a\r\n").out, on_dos_text);
    }
}

#[test]
fn the_frozen_plugin_still_runs() {
    let bench = Workbench::new();
    bench.write(&library_name("old"), compile("tests/plugins/frozen/frozen.c", &[]));
    acts_as_frozen(&bench);
}

#[test]
fn the_frozen_rust_source_still_builds_and_runs() {
    let bench = Workbench::new();
    bench.add_rust_rule("frozen", include_str!("../plugins/frozen/frozen.rs"));
    acts_as_frozen(&bench);
}

fn acts_as_frozen(bench: &Workbench) {
    bench.write("rules/seven.frozen", "7 bytes");
    bench.succeeds("check frozen");
    bench.fails("run --rule Frozen+ --steps 0", "a number must follow");
    let all_set =
        "frozen --set add=3 --set flip=false --set side=left --set word=snow --set table=seven";
    for (rule, add, salt) in [("Frozen+2", 2, 5), ("seven", 1, 12), (all_set, 3, 11)] {
        for update in ["sync", "async"] {
            let mut grid = soup(70, 9, true, 5, 1);
            bench.write("in.rle", grid.rle());
            for generation in 0..4 {
                let next = |at: &dyn Fn(i64, i64) -> u8, (x, y)| {
                    let noise = u8::from(chance(8, generation, x, y, 3) < 1 << 30);
                    (at(0, 0) + add * u8::from([1, 3].contains(&at(2, -1))) + noise + salt) % 5
                };
                if update == "sync" {
                    grid.step(&next)
                } else {
                    grid.step_in_random_order(&next, 8, generation)
                }
            }
            assert!(
                bench.cells(&format!(
                    "in.rle --rule {rule} --size 70x9 --seed 8 --update {update} --steps 4"
                )) == grid.live()
            );
        }
    }
    bench.cells("--rule Frozen+4 --steps 1");
    assert_says(&bench.read("out.rle"), "rule = Frozen+4:T256,256");
}

/// This plugin also lacks `sites`, so the host must step its cells one at a time.
#[test]
fn a_plugin_from_a_later_minor_version_runs() {
    let (bench, mut grid) = (Workbench::new(), soup(30, 20, true, 2, 1));
    bench.write(&library_name("later"), faulty(&["FAULT=LATER_MINOR"]));
    bench.write("in.rle", grid.rle());
    bench.succeeds("check faulty");
    grid.step_in_random_order(&naive::conway, 2, 0);
    assert_eq!(
        bench.cells(
            "in.rle --rule faulty --set spare=false --size 30x20 --update async --seed 2 --steps 1"
        ),
        grid.live()
    );
}

#[test]
fn a_ready_library_finds_one_that_lies_beside_it() {
    let bench = Workbench::new();
    let helper = library_name("libhelper");
    let (caller_bytes, helper_bytes) = caller_and_helper();
    bench.write(&helper, helper_bytes);
    bench.write(&library_name("caller"), caller_bytes);

    let outcome = bench.run("run --rule faulty --steps 1");
    assert_eq!((outcome.status, &*outcome.err), (Some(0), ""));
    std::fs::remove_file(bench.path(&helper)).unwrap();
    bench.fails("run --rule faulty --steps 1", "the system cannot load it");
}
