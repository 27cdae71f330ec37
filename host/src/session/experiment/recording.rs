//! Records a GIF. The world waits for each frame to be taken over, so none is skipped and none
//! piles up.

use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender, TrySendError};

use super::{Experiment, Options};
use crate::format::picture::{Animation, Crop};
use crate::format::write_atomically;
use crate::worker::Shot;
use crate::world::{Color, Frame};

pub struct Recording {
    pub frames: u64,
    next: Shot,
    encoder: SyncSender<(Frame, Vec<Color>)>,
    /// A frame for which the encoder has had no room yet.
    waiting: Option<Frame>,
}

impl Experiment {
    pub(super) fn record(&mut self, path: PathBuf, Options { area, scale, every }: Options) {
        let (crop, speed) = (Crop::new(area, scale, Crop::GIF_SIDE), self.config.speed);
        let (encoder, frames) = mpsc::sync_channel::<(Frame, Vec<Color>)>(2);
        self.write(path, move |path| {
            write_atomically(path, |out| {
                let first =
                    frames.recv().map_err(|_| std::io::Error::other("no frame was taken"))?;
                let mut animation = Animation::begin(crop, speed, out)?;
                for (frame, colors) in [first].into_iter().chain(frames) {
                    animation.add(&frame, &colors)?;
                }
                animation.finish().map(drop)
            })
        });
        let next = Shot { view: crop.view, after: every };
        self.recording = Some(Recording { frames: 0, next, encoder, waiting: None });
        self.runner.film(Some(Shot { after: 0, ..next }));
        self.running = true;
    }

    pub fn stop_recording(&mut self) {
        if self.recording.take().is_some() {
            self.runner.film(None);
        }
    }

    /// Passes the `shot`, or an earlier one, on to the encoder, and asks for the next.
    pub(super) fn pass_on(&mut self, shot: Option<Frame>) {
        let colors = self.recording.as_ref().map(|_| self.colors());
        let (Some(recording), Some(colors)) = (&mut self.recording, colors) else { return };
        let shot = shot.filter(|frame| frame.view == recording.next.view);
        let Some(frame) = shot.or(recording.waiting.take()) else { return };
        match recording.encoder.try_send((frame, colors)) {
            Ok(()) => {
                recording.frames += 1;
                self.runner.film(Some(recording.next));
            }
            Err(TrySendError::Full((frame, _))) => recording.waiting = Some(frame),
            // Its job tells why.
            Err(TrySendError::Disconnected(_)) => self.stop_recording(),
        }
    }
}
