//! The gallery: its cards, their pictures, the search and the keys.

use super::*;

impl Window {
    fn add_folder(&mut self, name: &str) {
        let path = self.folder.path().join(name);
        self.app().open_path(path);
    }

    fn cards_in_view(&mut self) -> usize {
        self.harness.step();
        self.harness.query_all_by_label_contains("Card ").count()
    }

    fn cached_previews(&self) -> Vec<std::path::PathBuf> {
        let files = std::fs::read_dir(self.folder.path().join(".cache/previews")).unwrap();
        files.map(|file| file.unwrap().path()).collect()
    }
}

#[test]
fn a_search_finds_a_preset_of_another_rule_and_the_keys_open_it_and_the_next() {
    let mut window = Window::new("rps");
    window.click("Gallery…");
    window.shows("Card Life");
    window.send([Event::Text("richard GUY".into())]);
    window.shows("4 cards");
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft, Key::Enter] {
        window.press(Modifiers::NONE, key);
    }
    let title = |window: &mut Window| window.experiment().preset().unwrap().title();
    assert_eq!(title(&mut window), "Glider on a torus");
    window.shows("Pause");
    window.press(Modifiers::NONE, Key::PageDown);
    assert_eq!(title(&mut window), "Glider");
    for _ in 0..2 {
        window.press(Modifiers::NONE, Key::PageDown);
        assert_eq!(window.experiment().rule.id(), "history", "its card is the last");
    }
}

#[test]
fn the_last_search_stays_until_another_is_typed() {
    let mut window = Window::new("life");
    window.click("Gallery…");
    for (last, next) in [("", "lenia"), ("lenia", "sand")] {
        assert_eq!(window.text_of("Search"), last);
        window.send([Event::Text(next.into())]);
        assert_eq!(window.text_of("Search"), next);
        window.press(Modifiers::NONE, Key::Escape);
        window.menu(&["File", "Browse the gallery…"]);
    }
}

#[test]
fn letters_typed_in_the_gallery_do_not_reach_the_world() {
    let mut window = Window::new("life");
    window.click("Glider");
    window.press(Modifiers::COMMAND, Key::G);
    window.send([Event::Text("xcn".into())]);
    window.shows("Nothing has all of these words.");
    window.press(Modifiers::NONE, Key::Escape);
    window.shows("Population 5");
    window.shows("Generation 0");
}

#[test]
fn a_broken_or_huge_file_gets_a_plain_card_and_the_others_get_pictures() {
    let huge = "o".repeat(5 << 20);
    let files: [(&str, &[u8]); 4] = [
        ("patterns/broken.rle", b"x = 1, y = 1, rule = Unheard\no!"),
        ("patterns/deep/row.rle", b"#C Three in a row.\n3o!"),
        ("patterns/huge.rle", huge.as_bytes()),
        ("patterns/notes.pdf", b""),
    ];
    let mut window = Window::with_files("rps", &files);
    window.add_folder("patterns");
    for label in [
        "3 cards",
        "Card broken.rle, with no picture",
        "Card huge.rle, with no picture",
        "Card row.rle",
    ] {
        window.shows(label);
    }
    window.mentions("broken.rle: ⚠ unknown rule `Unheard`");
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.shows("row.rle: Three in a row.");
    window.click("Card row.rle");
    window.shows("Population 3");

    window.click("Gallery…");
    window.click("Forget this folder");
    assert!(!window.has("patterns") && window.app().preferences.folders.is_empty());
    window.click("Your files");
    window.shows("Card row.rle");
}

#[test]
fn a_picture_is_cached_until_its_file_changes_and_a_damaged_cache_is_made_again() {
    let mut window = Window::with_files("rps", &[("patterns/a.rle", b"#C First.\n3o!")]);
    let show_afresh = |window: &mut Window, description: &str| {
        window.app().gallery = Default::default();
        window.add_folder("patterns");
        window.shows(&format!("a.rle: {description}"));
    };
    show_afresh(&mut window, "First.");
    let [cached] = &window.cached_previews()[..] else { panic!("one file, one preview") };
    let (written, bytes) = (crate::catalog::stamp(cached), std::fs::read(cached).unwrap());
    show_afresh(&mut window, "First.");
    assert_eq!(crate::catalog::stamp(cached), written);

    support::write(cached, &bytes[..bytes.len() / 2]);
    show_afresh(&mut window, "First.");
    assert_eq!(std::fs::read(cached).unwrap(), bytes);
    support::write(&window.folder.path().join("patterns/a.rle"), "#C Second.\n3o!");
    show_afresh(&mut window, "Second.");
}

#[test]
fn of_5000_files_only_those_in_view_are_laid_out_or_read() {
    let mut window = Window::new("life");
    let folder = window.folder.path().join("many");
    std::fs::create_dir(&folder).unwrap();
    for number in 0..5000 {
        std::fs::write(folder.join(format!("p{number:04}.rle")), "3o!").unwrap();
    }
    window.add_folder("many");
    window.shows("5,000 cards");
    window.shows("Card p0000.rle");
    window.send([Event::Text("p4999".into())]);
    window.shows("Card p4999.rle");
    window.click("many");
    window.shows("5,000 cards");
    assert!((1..40).contains(&window.cards_in_view()));
    assert!(window.cached_previews().len() < 40);
}

#[test]
fn the_users_own_rule_and_preset_have_cards() {
    let files: [(&str, &[u8]); 2] = [
        ("rules/v.ca", b"# Vote\n#\n# Most win.\nstates no, yes\nno -> yes if count(yes) > 4"),
        ("presets/life/mine.toml", b"title = 'Ours'\nstart.cells = '3o!'"),
    ];
    let mut window = Window::with_files("rps", &files);
    window.click("Gallery…");
    window.click("Your files");
    for label in ["2 cards", "Card Ours", "Card Vote"] {
        window.shows(label);
    }
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.shows("Vote: Most win.");
    window.click("Card Vote");
    window.shows("Rule: Vote");
}
