//! The worker process's `main`.

use std::io::{self, BufReader, BufWriter};
use std::path::PathBuf;
use std::{env, fs, thread};

use super::files::ARE_LIBRARIES_SHARED;
use super::shared_beacon::SharedBeacon;
use super::{message, server};
use crate::system::streams;

/// The first argument of a worker. The paths of its library and its beacon follow.
pub const CHILD_FLAG: &str = "--serve-as-worker";

/// If this process was started as a worker, serves its host and returns how that went.
pub fn serve_if_asked() -> Option<io::Result<()>> {
    let mut arguments = env::args_os().skip(1);
    if arguments.next()? != CHILD_FLAG {
        return None;
    }
    Some(serve(arguments.next()?.into(), arguments.next()?.into()))
}

fn serve(library: PathBuf, beacon_path: PathBuf) -> io::Result<()> {
    let (input, output) = streams::take()?;
    let mut input = BufReader::new(input);
    let mut output = BufWriter::new(output);
    let setup = message::read(&mut input)?;
    let beacon = Box::leak(Box::new(SharedBeacon::open(&beacon_path)?)).get();
    let mut own_files = vec![beacon_path];
    if !ARE_LIBRARIES_SHARED {
        own_files.push(library.clone());
    }
    let (messages, inbox) = crossbeam_channel::unbounded();
    // The pipe closes however the host ends, and this thread sees it even while the rule hangs.
    let reader = thread::spawn(move || {
        while let Ok(message) = message::read(&mut input) {
            let _ = messages.send(message);
        }
        for file in own_files {
            let _ = fs::remove_file(file);
        }
        exit_now()
    });
    server::serve(&library, beacon, setup, &inbox, &mut |event| {
        // If the host is gone, the reader ends the process.
        let _ = message::write(&mut output, &event);
    });
    let _ = reader.join();
    Ok(())
}

/// Ends the process at once. `exit` would run the rule's own clean-up, which may hang.
#[allow(unsafe_code)]
fn exit_now() -> ! {
    // SAFETY: neither call has preconditions.
    unsafe {
        // On Windows even `_exit` tells each library, and waits for one that hangs while it loads.
        #[cfg(windows)]
        {
            use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
            TerminateProcess(GetCurrentProcess(), 0);
        }
        libc::_exit(0)
    }
}

/// Lets the unit tests' executable serve as a worker too, before its harness starts.
#[cfg(test)]
#[allow(unsafe_code)]
#[ctor::ctor(unsafe)]
fn serve_before_the_tests() {
    if let Some(result) = serve_if_asked() {
        result.expect("the worker starts");
    }
}
