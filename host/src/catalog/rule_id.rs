//! Makes the id of a rule from a name, such as that of its file.

/// A valid id that is as like `name` as can be: `My Model` gives `my-model`.
pub fn id_from(name: &str) -> String {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    let words: Vec<&str> =
        name.split(|letter| !is_allowed(letter)).filter(|word| !word.is_empty()).collect();
    let mut id = words.join("-").to_ascii_lowercase();
    if !id.starts_with(|first: char| first.is_ascii_lowercase()) {
        id = format!("rule-{id}").trim_end_matches('-').to_owned();
    }
    if !name.is_ascii() {
        // What has been dropped may be all that tells two names apart.
        id.truncate(55);
        id += &format!("-{:08x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32);
    }
    id.truncate(64);
    id
}

#[test]
fn any_file_name_gives_a_valid_id() {
    let ids = ["vote", "My Model (2)", "3-colors", "()", "a_b-"].map(id_from);
    assert_eq!(ids, ["vote", "my-model-2", "rule-3-colors", "rule", "a_b-"]);
    assert_ne!(id_from("модель"), id_from("правило"));
}
