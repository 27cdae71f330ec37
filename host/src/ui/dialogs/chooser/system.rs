//! The system's own file dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{self, Receiver};
use std::{env, thread};

use rfd::{AsyncFileDialog, FileHandle};

use super::browser::{Purpose, proposed_name};
use super::listing::OPENED_EXTENSIONS;
use crate::format::{Output, Pattern};

/// Whether there is one. On Linux it takes a desktop portal or zenity, and rfd cannot tell the lack
/// of both from a click on Cancel.
pub fn is_there() -> bool {
    // On macOS rfd would wait inside a frame, since miniquad runs no event loop of the system's.
    if !cfg!(target_os = "linux") {
        return cfg!(windows);
    }
    let is_in_folders = |variable: &str, default: &str, file: &str| {
        let folders = env::var_os(variable).unwrap_or_else(|| default.into());
        env::split_paths(&folders).any(|folder| folder.join(file).is_file())
    };
    let portal = "dbus-1/services/org.freedesktop.portal.Desktop.service";
    let has_portal = env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        && is_in_folders("XDG_DATA_DIRS", "/usr/local/share:/usr/share", portal);
    has_portal || is_in_folders("PATH", "", "zenity")
}

/// The answer is `None` if the user cancels.
pub fn ask(purpose: Purpose, folder: &Path) -> Receiver<Option<PathBuf>> {
    let mut dialog = AsyncFileDialog::new().set_title(purpose.title()).set_directory(folder);
    let choice: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match purpose {
        Purpose::Open => {
            let extensions = [&Pattern::EXTENSIONS[..], &OPENED_EXTENSIONS].concat();
            dialog = dialog.add_filter("Patterns, presets and rules", &extensions);
            dialog = dialog.add_filter("All files", &["*"]);
            Box::pin(dialog.pick_file())
        }
        Purpose::Folder => Box::pin(dialog.pick_folder()),
        Purpose::Save(proposed) => {
            let mut kinds = Output::ALL;
            kinds.sort_by_key(|&(kind, ..)| kind != proposed);
            for (_, extension, name) in kinds {
                dialog = dialog.add_filter(name, &[extension]);
            }
            Box::pin(dialog.set_file_name(proposed_name(purpose)).save_file())
        }
    };
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || {
        // The window may have stopped waiting.
        let _ = sender.send(pollster::block_on(choice).map(PathBuf::from));
    });
    answer
}
