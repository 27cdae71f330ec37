//! Real builds in a temporary workbench, whose path has a space in it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::catalog::{Scan, Source, Template, Workbench, scaffold};
use crate::support::{assert_says, replace_in, write};

struct Project {
    root: tempfile::TempDir,
    workbench: Workbench,
}

impl Project {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let workbench = Workbench { dir: root.path().join("my bench") };
        Self { root, workbench }
    }

    /// The rule `mine`, whose library holds the text `WORD` from the header `far away/word.h`.
    fn in_c() -> Self {
        let project = Self::new();
        let code = "#include \"../../../far away/word.h\"\nconst char word[] = WORD;\n";
        project.write("my bench/rules/mine/first.c", code);
        project.write("my bench/rules/mine/second.c", "int second;\n");
        project
    }

    /// The rule `mine`, whose title is `WORD` from the package in `far away`.
    fn in_rust() -> Self {
        let project = Self::new();
        let files = scaffold(&project.workbench, "mine", Template::Rust, &[]).unwrap().files;
        replace_in(&files[0], "\"Mine\"", "far::WORD");
        let dependency = "[dependencies]\nfar = { path = '../../../far away' }";
        replace_in(&files[1], "[dependencies]", dependency);
        project.write("far away/Cargo.toml", "[package]\nname = 'far'\nedition = '2024'\n");
        project.write("far away/src/lib.rs", "pub const WORD: &str = \"word-one\";\n");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        write(&self.path(name), text);
    }

    fn source(&self) -> Source {
        Scan::of(&self.workbench, None).sources.pop().unwrap()
    }

    /// Builds the rule, and checks that building alone would cause no reload.
    #[track_caller]
    fn build(&self) -> Result<Vec<u8>, String> {
        let source = self.source();
        let built = source.build(&self.workbench);
        assert_eq!(self.source(), source);
        built.map(|built| built.library.into_owned()).map_err(|problem| problem.to_string())
    }

    #[track_caller]
    fn assert_builds(&self, word: &str) {
        assert!(holds(&self.build().unwrap(), word), "the library lacks {word}");
    }

    /// Checks that `change` would cause a reload.
    #[track_caller]
    fn assert_notices(&self, change: impl FnOnce()) {
        let before = self.source().fingerprint;
        change();
        assert_ne!(self.source().fingerprint, before);
    }

    #[track_caller]
    fn replace(&self, name: &str, from: &str, to: &str) {
        self.assert_notices(|| replace_in(&self.path(name), from, to));
    }
}

fn holds(library: &[u8], word: &str) -> bool {
    library.windows(word.len()).any(|bytes| bytes == word.as_bytes())
}

#[test]
fn a_header_outside_the_folder_is_followed_and_watched() {
    let project = Project::in_c();
    project.write("far away/word.h", "#warning compiled\n#define WORD \"word-one\"\n");
    let first = project.source();
    assert_says(&first.build(&project.workbench).unwrap().warnings, "compiled");
    assert_eq!(project.source(), first);
    assert_eq!(first.build(&project.workbench).unwrap().warnings, "");
    let watched = Scan::of(&project.workbench, None).folders;
    assert!(watched.contains(&dunce::canonicalize(project.path("far away")).unwrap()));

    for (from, to) in [("word-one", "word-two"), ("word-two", "word-one")] {
        project.replace("far away/word.h", from, to);
        project.assert_builds(to);
    }
}

#[test]
fn a_failed_c_build_follows_missing_and_broken_headers() {
    let project = Project::in_c();
    assert_says(&project.build().unwrap_err(), "word.h");
    project.assert_notices(|| project.write("far away/word.h", "#include \"deep#$.h\"\n"));
    assert_says(&project.build().unwrap_err(), "deep#$.h");
    project.assert_notices(|| project.write("far away/deep#$.h", "#error unfinished\n"));
    assert_says(&project.build().unwrap_err(), "unfinished");
    project.replace("far away/deep#$.h", "#error unfinished", "#define WORD \"word-one\"");
    project.assert_builds("word-one");
}

#[test]
fn a_header_that_is_no_longer_included_is_forgotten() {
    let project = Project::in_c();
    project.write("far away/word.h", "#define WORD \"word-one\"\n");
    project.assert_builds("word-one");
    project.write("my bench/rules/mine/first.c", "const char word[] = \"word-two\";\n");
    project.assert_builds("word-two");
    let before = project.source();
    project.write("far away/word.h", "");
    assert_eq!(project.source(), before);
}

#[test]
fn a_save_after_the_scan_is_not_cached_under_the_scanned_version() {
    let project = Project::new();
    let save = |word| project.write("my bench/rules/mine/a.c", &format!("char w[] = \"{word}\";"));
    save("word-one");
    let scanned = project.source();
    save("word-two");
    scanned.build(&project.workbench).unwrap();
    save("word-one");
    project.assert_builds("word-one");
}

#[test]
fn a_path_dependency_is_followed_with_its_manifest_and_build_script() {
    let project = Project::in_rust();
    project.assert_builds("word-one");
    project.replace("far away/src/lib.rs", "\"word-one\"", "env!(\"CARGO_PKG_DESCRIPTION\")");
    project.replace("far away/Cargo.toml", "edition", "description = 'word-two'\nedition");
    project.assert_builds("word-two");
    project.replace("far away/Cargo.toml", "word-two", "word-three");
    project.assert_builds("word-three");

    let script = r#"fn main() {
        println!("cargo::rustc-env=WORD={}", std::fs::read_to_string("word.txt").unwrap());
    }"#;
    project.write("far away/word.txt", "word-four");
    project.assert_notices(|| project.write("far away/build.rs", script));
    project.replace("far away/src/lib.rs", "CARGO_PKG_DESCRIPTION", "WORD");
    project.assert_builds("word-four");
    project.replace("far away/word.txt", "word-four", "word-five");
    project.assert_builds("word-five");
}

#[test]
fn an_older_file_put_into_a_path_dependency_is_compiled() {
    let project = Project::in_rust();
    project.assert_builds("word-one");
    project.replace("far away/src/lib.rs", "word-one", "word-two");
    let file = fs::File::options().write(true).open(project.path("far away/src/lib.rs")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    project.assert_builds("word-two");
}

#[test]
fn a_failed_cargo_build_follows_what_it_never_compiled() {
    let project = Project::in_rust();
    replace_in(&project.path("far away/Cargo.toml"), "[package]", "[package");
    project.write("far away/src/lib.rs", "#[path = \"../../loose.rs\"] mod m;\npub use m::WORD;");
    project.write("loose.rs", "pub const WROD: &str = \"word-one\";");
    assert_says(&project.build().unwrap_err(), "Cargo.toml");
    project.replace("far away/Cargo.toml", "[package", "[package]");
    assert_says(&project.build().unwrap_err(), "unresolved import");
    project.replace("loose.rs", "WROD", "WORD");
    project.assert_builds("word-one");
}

/// Both packages have one name, so cargo writes both libraries to the same file.
#[test]
fn builds_at_the_same_time_each_get_their_own_library() {
    let project = Project::new();
    let ids = ["rule-in-the-east", "rule-in-the-west"];
    for id in ids {
        let files = scaffold(&project.workbench, id, Template::Rust, &[]).unwrap().files;
        replace_in(&files[1], &format!("rule-{id}"), "same");
    }
    let sources = Scan::of(&project.workbench, None).sources;
    std::thread::scope(|scope| {
        for source in sources.iter().filter(|source| !source.is_built_in()).cycle().take(4) {
            scope.spawn(|| {
                let library = source.build(&project.workbench).unwrap().library;
                let held: Vec<_> = ids.into_iter().filter(|id| holds(&library, id)).collect();
                assert_eq!(held, [source.id.as_deref().unwrap()]);
            });
        }
    });
}
