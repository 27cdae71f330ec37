//! A rule's source and controls under a new id, for the user to change.

use std::path::Path;

use toml_edit::DocumentMut;

use super::scaffold::MANIFEST;
use super::{Draft, File, Language, Origin, Source, embedded};
use crate::format::{decode, has_extension};
use crate::world::{Description, Location, Result, Script, label_for};

/// Copies a script as it runs, a built-in's twin, or else a folder of sources.
pub fn copy_source(
    source: &Source,
    rule: &Description,
    script: Option<&Script>,
    id: &str,
) -> Result<Draft> {
    let (language, files) = match (&source.origin, script) {
        (Origin::Script(file), Some(script)) => {
            return Ok(script_draft(&script.text, &file.language.extension, rule, id));
        }
        (&Origin::BuiltIn(index), _) => {
            let built_in = &embedded::RULES[index];
            if let [(name, twin)] = built_in.twin {
                let (_, extension) = name.rsplit_once('.').unwrap_or_default();
                return Ok(script_draft(&decode(twin), extension, rule, id));
            }
            let mut files = Vec::from_iter(
                built_in.sources.iter().map(|&(name, bytes)| (name.to_owned(), bytes.to_vec())),
            );
            if built_in.language == Language::Rust {
                files.push(("Cargo.toml".into(), MANIFEST.into()));
            }
            (built_in.language, files)
        }
        (Origin::Folder { path, language, files }, _) => {
            let mut contents = Vec::new();
            for file in files {
                let name =
                    file.strip_prefix(path).unwrap_or(file).to_string_lossy().replace('\\', "/");
                let whole_name = format!("{}/{name}", source.name);
                contents.push((name, File::at(file, whole_name).bytes()?.into_owned()));
            }
            (*language, contents)
        }
        _ => {
            let cause = "a ready library has no source to copy; start a new rule instead";
            return Err(Location::file(&source.name).problem(cause));
        }
    };
    Ok(folder_draft(language, files, &rule.id, id))
}

fn script_draft(text: &str, extension: &str, rule: &Description, id: &str) -> Draft {
    // The host knows no syntax, but a title that stands in the first line is the title.
    let (first_line, rest) = text.split_at(text.find('\n').unwrap_or(0));
    let text = first_line.replacen(&rule.title, &label_for(id), 1) + rest;
    let files = vec![(format!("rules/{id}.{extension}"), text.into())];
    Draft { id: id.to_owned(), files, compiled_language: None, preset: None }
}

fn folder_draft(
    language: Language,
    originals: Vec<(String, Vec<u8>)>,
    old_id: &str,
    id: &str,
) -> Draft {
    let mut files = Vec::new();
    for (mut name, mut bytes) in originals {
        if name == "Cargo.toml" {
            bytes = renamed_package(&decode(&bytes), id).into();
        } else if has_extension(Path::new(&name), &["rs", "c"]) {
            bytes = with_new_id(&decode(&bytes), old_id, id).into();
        }
        if name == format!("{old_id}.c") {
            name = format!("{id}.c");
        }
        files.push((format!("rules/{id}/{name}"), bytes));
    }
    let is_main = |name: &str| name.ends_with("/src/lib.rs") || name.ends_with(".c");
    files.sort_by_key(|(name, _)| !is_main(name));
    Draft { id: id.to_owned(), files, compiled_language: Some(language), preset: None }
}

/// Changes `const ID: &str = "old"` in Rust, and `.id = "old"` in C.
fn with_new_id(source: &str, old_id: &str, id: &str) -> String {
    let mut changed = String::new();
    for line in source.split_inclusive('\n') {
        if line.contains("const ID") || line.contains(".id") {
            changed += &line.replace(&format!("\"{old_id}\""), &format!("\"{id}\""));
        } else {
            changed += line;
        }
    }
    changed
}

/// All rules are built in one folder, where two packages of one name would get in each other's way.
fn renamed_package(manifest: &str, id: &str) -> String {
    let Ok(mut document) = manifest.parse::<DocumentMut>() else { return manifest.to_owned() };
    if let Some(package) = document.get_mut("package").and_then(|item| item.as_table_like_mut()) {
        package.insert("name", toml_edit::value(format!("rule-{id}")));
    }
    document.to_string()
}

/// The copy's `controls.toml`, given the original's. A script has its title in its own first line.
pub fn controls_for_copy(original: &str, draft: &Draft, default_preset: &str) -> String {
    let mut document: DocumentMut = original.parse().unwrap_or_default();
    document.remove("title");
    if draft.compiled_language.is_some() {
        document["title"] = toml_edit::value(label_for(&draft.id));
    }
    document["default_preset"] = toml_edit::value(default_preset);
    document.to_string()
}
