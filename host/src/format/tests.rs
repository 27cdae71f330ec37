//! No reader drops text that may be cells without saying so.

use super::{Pattern, pattern_from_bytes, read_pattern};
use crate::world::{Location, MemoryLimit, Result};

fn read(text: &str) -> Result<Pattern> {
    pattern_from_bytes(text.as_bytes(), &Location::file("a"), MemoryLimit { mib: 10 })
}

#[test]
fn skipped_cells_get_one_warning_with_their_line() {
    for (text, population, line) in [
        ("x = 3, y = 1\n3o!\n\nx = 2, y = 1\n2o$2o!", 3, 4),
        ("x = 3, y = 2\n3o!2o$o!", 3, 2),
        ("x = 3, y = 2\n3o!\n2o", 3, 3),
        ("3o!\nAlso try 2o$2o! some day", 3, 2),
        ("3o!\n.A$2.pB!", 3, 2),
        ("3o!\n.O.\nOOO", 3, 2),
        ("3o!\n[M2]\n*$", 3, 2),
        ("3o!\n#MCell 4.20\n#L A", 3, 2),
        ("2o$2o!\nx = 3, y = 1\n3o!", 4, 2),
        ("Look:\nbo$2bo$\nx = 3, y = 1\n3o!", 3, 2),
        (".A$2B!\nx = 3, y = 1\n3o!", 3, 1),
        ("x = 3, y = 2 3o\n$o!", 1, 1),
        ("x=3,y=1,3o!", 0, 1),
        ("x = 3, y = 1, rule B36/S23\n3o!", 3, 1),
        ("[code]3o![/code] or [code]2o$2o![/code]", 3, 1),
        ("```\n3o!\n```\nor\n```\nx = 2, y = 2\n2o$2o!\n```", 3, 6),
        ("2o$2o!\nbut see [code]3o![/code]", 3, 1),
        ("!Name: a\n!O.\nOOO", 3, 2),
        ("...\n#.#\nOOO", 3, 2),
        (" O\n  O\nOOO", 5, 2),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1", 2, 3),
        ("#MCell 4.20\n#L 3A\n$2A", 3, 3),
        ("#MCell 4.20\n#L 3A\n#LAbA", 3, 3),
        ("#MCell 4.20\n#L 3A!A", 3, 2),
        ("#MCell 4.20\n#L 3A\n#MCell 4.20\n#L A", 3, 3),
        ("[M2]\n*$\n4 1 0 0 0\n[M2]\n**$\n4 1 0 0 0\n5 2 0 0 0", 1, 4),
        ("[M2]\n*$\n**$\n4 1 0 0 0", 1, 4),
        ("[M2] (golly) **$\n*$\n4 1 0 0 0", 1, 1),
    ] {
        let pattern = read(text).expect(text);
        let places =
            Vec::from_iter(pattern.warnings.iter().map(|warning| warning.location.clone()));
        assert_eq!(places, [Some(Location::file("a").line(line))], "{text}");
        assert_eq!(pattern.cells.census().population(), population, "{text}");
    }
}

#[test]
fn prose_gets_no_warning() {
    let prose = "Found by Bob in 1971, for US$5. Cool!\nP30\nCB 1,1,1,1\n* * *\n...\nWOW!";
    for text in [
        format!("{prose}\nx = 3, y = 1\n3o! {prose}\nx = 5 is its axis\n#C bo$2bo$3o!"),
        format!("{prose}\n```rle\n3o!\n```\n{prose}"),
        format!(
            "#MCell 4.20\n#GAME Life\n#D 3A$A\n#L 3A\n{}",
            prose.replace("P30\n", "").replace("...\n", "")
        ),
        "!Name: a\n!\n!*****\n! .O.\n#O\n. O .\nO . O".into(),
        "  OO\n  O".into(),
        "!Name: a\n!\nx = 3, y = 1\n3o!".into(),
        "[code]ooo\n[/code]".into(),
    ] {
        let pattern = read(&text).expect(&text);
        assert_eq!(pattern.warnings, [], "{text}");
        assert_eq!(pattern.cells.census().population(), 3, "{text}");
    }
}

#[test]
#[ignore = "needs Golly"]
fn in_gollys_collection_only_a_second_pattern_or_a_script_gets_a_warning() {
    let mut opened = 0;
    let mut warned = Vec::new();
    for entry in walkdir::WalkDir::new("/usr/share/golly/Patterns") {
        let entry = entry.unwrap();
        let Ok(pattern) = read_pattern(entry.path(), MemoryLimit { mib: 100 }) else { continue };
        opened += 1;
        if !pattern.warnings.is_empty() {
            warned.push(entry.file_name().to_owned());
        }
    }
    assert!(opened > 300);
    warned.sort();
    let with_a_second_pattern = ["Flow6.zip", "line-puffer-unstable.rle"];
    let with_a_script = ["Langtons-ant.zip", "h-to-h-collection-26Aug2017.zip"];
    let mut expected = [with_a_second_pattern, with_a_script].concat();
    expected.sort();
    assert_eq!(warned, expected);
}

#[test]
fn a_typo_in_any_row_of_a_drawing_is_named() {
    for head in ["", "!Name: a\n", "!a\n", "#C a\n!\n"] {
        for row in 0..3 {
            for typo in ["0", "Q", "b", "?"] {
                let mut rows = [".O.", "..O", "OOO"].map(String::from);
                rows[row].replace_range(1..2, typo);
                let text = format!("{head}{}", rows.join("\n"));
                let line = head.lines().count() + row + 1;
                let expected = format!("a:{line}: `{typo}` is no cell");
                let problem = read(&text).expect_err(&text).to_string();
                assert!(problem.starts_with(&expected), "{text}\n{problem}");
            }
        }
    }
}

#[test]
fn a_tag_needs_no_space_but_a_word_is_a_comment() {
    for (text, rule, generation) in [
        ("#r23/36\n#reflector\no!", "23/36", 0),
        ("#Life 1.05\n#R23/36\n#Reflector\n#P30 gun\n*", "23/36", 0),
        ("[M2]\n#RB36/S23\n#G12\n#Gun\n#Reflector\n*$", "B36/S23", 12),
        ("o!\n#r 23/36\n#CXRLE Pos=5,5 Gen=7", "", 0),
    ] {
        let pattern = read(text).expect(text);
        assert_eq!((&*pattern.rule.rule, pattern.generation), (rule, generation), "{text}");
    }
}
