//! The worker process's `main`.

use std::env::consts::DLL_EXTENSION;
use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use super::process::{self, SharedBeacon};
use super::{message, server};

/// The first argument of a worker. The second is its private folder.
pub const CHILD_FLAG: &str = "--serve-as-worker";

pub(super) fn library_path(folder: &Path) -> PathBuf {
    folder.join("rule").with_extension(DLL_EXTENSION)
}

pub(super) fn beacon_path(folder: &Path) -> PathBuf {
    folder.join("beacon")
}

pub fn run_child(folder: PathBuf) -> io::Result<()> {
    let (input, output) = process::take_standard_streams()?;
    let mut input = BufReader::new(input);
    let mut output = BufWriter::new(output);
    let setup = message::read(&mut input)?;
    let beacon = Box::leak(Box::new(SharedBeacon::open(&beacon_path(&folder))?)).get();
    let library = library_path(&folder);
    let (messages, inbox) = crossbeam_channel::unbounded();
    // The pipe closes however the host ends, and this thread sees it even while the rule hangs.
    let reader = thread::spawn(move || {
        while let Ok(message) = message::read(&mut input) {
            let _ = messages.send(message);
        }
        let _ = fs::remove_file(library_path(&folder));
        let _ = fs::remove_file(beacon_path(&folder));
        let _ = fs::remove_dir(&folder);
        process::exit_now()
    });
    server::serve(&library, beacon, setup, &inbox, &mut |event| {
        // If the host is gone, the reader ends the process.
        let _ = message::write(&mut output, &event);
    });
    let _ = reader.join();
    Ok(())
}

/// Lets the unit tests' executable serve as a worker too, before its harness starts.
#[cfg(test)]
#[allow(unsafe_code)]
#[ctor::ctor(unsafe)]
fn serve_if_asked() {
    let mut arguments = std::env::args_os().skip_while(|argument| argument != CHILD_FLAG).skip(1);
    if let Some(folder) = arguments.next() {
        run_child(folder.into()).expect("the worker starts");
    }
}
