//! A worker's operating-system process, and the threads that serve its three pipes.

use std::io::{self, BufRead, BufReader, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crossbeam_channel::{Receiver, Sender};

use super::child::CHILD_FLAG;
use super::files::WorkerFiles;
use super::message::Setup;
use super::{Event, Message, message};
use crate::system::signals::spawn_shielded;

/// Longer lines are passed on in pieces, so that endless output with no line break fills no memory.
const LONGEST_LINE: u64 = 2000;
/// How long to wait for the last printed lines of a process that has ended.
const OUTPUT_PATIENCE: Duration = Duration::from_millis(200);

/// The variable that lists the folders in which the system looks for libraries.
const LIBRARY_SEARCH_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// Dropping it kills the process.
pub struct Subprocess {
    child: Child,
    /// This channel closes when the last printed line has been passed on.
    output_done: Receiver<()>,
}

impl Subprocess {
    pub fn spawn(
        files: &WorkerFiles,
        library_folder: Option<&Path>,
        setup: Setup,
        messages: Receiver<Message>,
        events: Sender<Event>,
        print: impl Fn(&str) + Send + 'static,
    ) -> io::Result<Self> {
        let mut child = spawn_shielded(&mut command(files, library_folder)?)?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("it has no pipes"));
        };
        thread::spawn(move || -> io::Result<()> {
            let mut input = BufWriter::new(input);
            message::write(&mut input, &setup)?;
            for message in messages {
                message::write(&mut input, &message)?;
            }
            Ok(())
        });
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            while let Ok(event) = message::read(&mut output) {
                if events.send(event).is_err() {
                    break;
                }
            }
        });
        let (output_open, output_done) = crossbeam_channel::bounded(0);
        thread::spawn(move || {
            forward_output(errors, print);
            drop(output_open);
        });
        Ok(Self { child, output_done })
    }

    #[cfg(test)]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Gives the process `patience` to end by itself, then kills it. Returns how it ended by itself.
    pub fn end(&mut self, patience: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        let status = loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < patience => thread::sleep(Duration::from_millis(1)),
                status => break status.ok().flatten(),
            }
        };
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = self.output_done.recv_timeout(OUTPUT_PATIENCE);
        status
    }
}

impl Drop for Subprocess {
    fn drop(&mut self) {
        self.end(Duration::ZERO);
    }
}

fn command(files: &WorkerFiles, library_folder: Option<&Path>) -> io::Result<Command> {
    let mut command = Command::new(own_executable()?);
    command.arg(CHILD_FLAG).arg(&files.library).arg(files.beacon());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // With glibc, this gives large blocks huge pages, which are far cheaper to touch and to miss.
    if env::var_os("GLIBC_TUNABLES").is_none() {
        command.env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    }
    // The worker loads a copy of the library, so the system would not look beside the original.
    if let Some(folder) = library_folder {
        let searched = env::var_os(LIBRARY_SEARCH_PATH).unwrap_or_default();
        let searched = env::split_paths(&searched).filter(|path| !path.as_os_str().is_empty());
        if let Ok(paths) = env::join_paths(searched.chain([folder.to_owned()])) {
            command.env(LIBRARY_SEARCH_PATH, paths);
        }
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "rulelab");
    Ok(command)
}

fn own_executable() -> io::Result<PathBuf> {
    // This still works after a rebuild has replaced the file.
    let running = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && running.exists() {
        Ok(running.into())
    } else {
        env::current_exe()
    }
}

fn forward_output(errors: ChildStderr, print: impl Fn(&str)) {
    let mut errors = BufReader::new(errors);
    let mut line = Vec::new();
    while let Ok(1..) = errors.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        print(String::from_utf8_lossy(&line).trim_end());
        line.clear();
    }
}
