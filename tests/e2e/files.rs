//! Users' files: read however they were saved, and refused with file, line and cause.

use crate::support::naive::{normalized, read_rle};
use crate::workbench::Workbench;

const PRESET: &str = "title = \"Café\"\n[world]\nsize = [20, 10]\nedges = \"dead\"\n[params]\ncolors = 4\nneighborhood = \"von-neumann\"\nthreshold = 1\n[start]\nseed = 3\n";

#[test]
fn a_preset_reads_the_same_however_it_was_saved() {
    let bench = Workbench::new();
    let result = |bytes: &[u8]| {
        bench.write("presets/rps/mine.toml", bytes);
        (bench.json("--preset mine --steps 2 --out out.rle"), bench.read("out.rle"))
    };
    let clean = result(PRESET.as_bytes());
    assert!(clean.1.contains("#N Café"));
    let marked = format!("\u{feff}{}", PRESET.replace('\n', "\r\n"));
    for variant in [
        marked.clone().into_bytes(),
        PRESET.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        PRESET.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        PRESET.chars().map(|character| character as u8).collect(),
        PRESET.replace("= 4", "= 4.0").replace("[20,", "[20.0,").into_bytes(),
        PRESET.replace("von-neumann", "Von Neumann").replace("dead", "DEAD").into_bytes(),
    ] {
        assert_eq!(result(&variant), clean);
    }
}

#[test]
fn a_bad_preset_gives_file_line_and_cause() {
    let bench = Workbench::new();
    for (text, message) in [
        ("\ntitle = \"open", "2: invalid basic string"),
        (
            "\n\n[params]\ntreshold = 2",
            "4: unknown parameter `treshold`; did you mean `threshold`?",
        ),
        (
            "```toml\nspeed = 1\n```",
            "1: key with no value, expected `=` in ````toml`; remove the lines",
        ),
        ("[wrld]", "1: unknown key `wrld`; did you mean `world`?"),
        ("[world]\nedge = 'dead'", "2: unknown key `edge` in [world]; did you mean `edges`?"),
        ("[params]\ncolors = 1", "2: `colors` must be a whole number from 2 to 255, not `1`"),
        ("[params]\ncolors = 3.5", "2: `colors` must be a whole number"),
        (
            "[params]\nneighborhood = 'more'",
            "2: `neighborhood` cannot be `more`; did you mean `moore`?",
        ),
        ("novelty = 1\nformat = 3", "2: this is format 3"),
        ("[world]\nsize = [0, 5]", "2: `size` must be a whole number from 1 to 65536"),
        ("[world]\nsize = [60000, 60000]", "2: the size 60000x60000 is too large"),
        ("[start]\ndensity = nan", "2: `density` must be a number from 0 to 1"),
        ("speed = 0", "1: `speed` must be"),
        ("rule = 'life'", "1: the rule is `life`, but the file is in the folder of `rps`"),
        ("[palette]\ncolors = [\n'#000',\n'red']", "4: `red` is no color"),
        ("[world]\nsize = [9, 9]\n[start]\ncells = '''\nA$\nA%!'''", "6: `%` is not RLE"),
        ("[start]\ncells = '''\nA$\nA$\nA!\n'''\nseed = -1", "7: `seed` must be"),
        ("[start]\ncells = '''\nA$\nA!'''\nseed =", "5: the value is missing in `seed =`"),
        ("[params]\ncells = '''\nA$\nA!'''\n[world]\nsize = 0", "6: `size` must be"),
        ("[world]\nsize = [9, 9]\n[start]\ncells = 'D!'", "4: the pattern has cells in state 4"),
        (
            "[world]\nsize = [9, 9]\n[start]\ncells = '10A!'",
            "4: the pattern, 10x1 at (-5, 0), does not fit in the 9x9 world",
        ),
    ] {
        bench.write("presets/rps/bad.toml", text);
        bench.fails("run --preset bad --steps 1", &format!("presets/rps/bad.toml:{message}"));
        bench.fails("check presets/rps/bad.toml", &format!("presets/rps/bad.toml:{message}"));
    }
    bench.write("loose.toml", "title = 'No rule'");
    bench.fails(
        "run loose.toml --steps 1",
        "loose.toml:1: a preset outside presets/<rule>/ must name its rule",
    );
}

#[test]
fn bad_controls_give_file_line_and_cause() {
    let bench = Workbench::new();
    for (text, message) in [
        ("[[slider]]\nparam = 'colours'", "2: unknown parameter `colours`"),
        ("[[slider]]\nlabel = 'N'", "1: a slider needs `param`"),
        ("[[slider]]\nparam = 'colors'\nmax = 300", "3: `max` must be a number from 2 to 255"),
        (
            "[[slider]]\nparam = 'colors'\nmin = 9\nmax = 4",
            "1: the slider's `min`, 9, is above its `max`, 4",
        ),
        ("[[brush]]\npaints = '3..1'", "2: `3..1` names no states"),
        (
            "\ndefault_preset = 'smal-world'",
            "2: the rule `rps` has no preset `smal-world`; did you mean `small-world`?",
        ),
    ] {
        bench.write("presets/rps/controls.toml", text);
        bench.fails("run --steps 1", &format!("presets/rps/controls.toml:{message}"));
        bench.fails(
            "check presets/rps/controls.toml",
            &format!("presets/rps/controls.toml:{message}"),
        );
    }
}

#[test]
fn only_the_real_cells_of_a_preset_are_read_as_cells() {
    let bench = Workbench::new();
    let about = "about = '''\ncells = \"\"\"\no!\n\"\"\"\n'''";
    for cells in [
        "\"\"\"\nbo$\n2bo$3o!\"\"\"",
        "\"\"\"\nbo$\\n2bo$\\\n 3o!\n\"\"\"",
        "'''\n!it's\n.O\n..O\nOOO'''",
    ] {
        let files = "[files]\ncells = '''\n2o!\n'''";
        for rest in [
            format!("{files}\n[start]\ncells = {cells}"),
            format!("[start]\ncells = {cells}\n{files}"),
        ] {
            bench.write("a.toml", format!("rule = 'life'\n{about}\n{rest}"));
            assert_eq!(
                normalized(&bench.cells("a.toml --steps 0")),
                read_rle("bo$2bo$3o!"),
                "{rest}"
            );
            assert!(bench.read("out.rle").contains("#C cells = \"\"\"\n#C o!\n"));
        }
    }
}

#[test]
fn rle_lands_where_golly_puts_it() {
    let bench = Workbench::new();
    bench.write("in.rle", "x = 5, y = 3, rule = 23/3:T20,20\no!");
    assert_eq!(bench.cells("in.rle --steps 0").into_keys().collect::<Vec<_>>(), [(-1, -2)]);
}

#[test]
fn rle_reads_the_same_however_it_was_typed() {
    let bench = Workbench::new();
    for text in [
        "x=3,y=3,rule=b3/s23\nbo$2bo$3o!",
        "  X = 3 , Y = 3 , Rule = Life\r\n  bo$2b\r\n  o$3\r\no",
        "#N Glider\n#C x = 9 in a comment\nx = 1, y = 1\nbo$\n#C between\n2bo$3o! and more!\nx = 2",
        "Look at this!\nCode: Select all\n[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]",
        "> x = 3, y = 3\n> bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 900, y = 900\nBO$2BO$3O!",
        "bx$2by$3x",
        ".A$2.A$3A!",
    ] {
        bench.write("in.rle", text);
        assert_eq!(
            normalized(&bench.cells("in.rle --size 9x9 --steps 0")),
            read_rle("bo$2bo$3o!"),
            "{text}"
        );
    }
}
