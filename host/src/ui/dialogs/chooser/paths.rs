//! The places that the file dialog offers, and the meaning of a typed path.

use std::path::{Component, Path, PathBuf};

use directories::UserDirs;

pub struct Place {
    pub name: String,
    pub folder: PathBuf,
}

/// The working folder, unless a double click has made that the program's own or the root.
pub fn first_folder() -> PathBuf {
    let working = std::env::current_dir().unwrap_or_else(|_| PathBuf::from("/"));
    let is_programs =
        std::env::current_exe().is_ok_and(|program| program.parent() == Some(&working));
    match UserDirs::new() {
        Some(user) if is_programs || working.parent().is_none() => {
            user.document_dir().unwrap_or(user.home_dir()).to_owned()
        }
        _ => working,
    }
}

/// The user's usual folders, and then the drives.
pub fn places() -> Vec<Place> {
    let mut places = Vec::new();
    let mut add = |name: &str, folder: Option<&Path>| {
        if let Some(folder) = folder
            && folder.is_dir()
        {
            places.push(Place { name: name.into(), folder: folder.into() });
        }
    };
    add("Working folder", std::env::current_dir().ok().as_deref());
    if let Some(user) = UserDirs::new() {
        add("Home", Some(user.home_dir()));
        add("Desktop", user.desktop_dir());
        add("Documents", user.document_dir());
        add("Downloads", user.download_dir());
    }
    if cfg!(windows) {
        for letter in 'A'..='Z' {
            add(&format!("{letter}:"), Some(Path::new(&format!("{letter}:\\"))));
        }
    } else {
        add("Computer", Some(Path::new("/")));
        // macOS and Linux desktops mount removable drives in these folders.
        let user = std::env::var("USER").unwrap_or_default();
        for mounts in ["/Volumes".into(), format!("/media/{user}"), format!("/run/media/{user}")] {
            let Ok(drives) = std::fs::read_dir(mounts) else { continue };
            for drive in drives.flatten() {
                add(&drive.file_name().to_string_lossy(), Some(&drive.path()));
            }
        }
    }
    places
}

/// The whole path that `typed` means in `folder`. A leading `~` is the home folder.
pub fn resolve(folder: &Path, typed: &str) -> PathBuf {
    let joined = match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(typed),
    };
    let mut path = PathBuf::new();
    for component in joined.components() {
        if component == Component::ParentDir {
            path.pop();
        } else {
            path.push(component);
        }
    }
    path
}

#[test]
fn a_typed_path_may_be_relative_whole_or_at_home() {
    let home = std::env::home_dir().unwrap();
    let folder = home.join("a/b");
    assert_eq!(resolve(&folder, "c.rle"), home.join("a/b/c.rle"));
    assert_eq!(resolve(&folder, "../d/./c.rle"), home.join("a/d/c.rle"));
    assert_eq!(resolve(&folder, "~"), home);
    assert_eq!(resolve(&folder, "~/c.rle"), home.join("c.rle"));
    assert_eq!(resolve(&folder, "~c.rle"), home.join("a/b/~c.rle"));
    assert_eq!(resolve(&folder, home.join("e").to_str().unwrap()), home.join("e"));
}
