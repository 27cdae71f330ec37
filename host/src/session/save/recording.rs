//! Records a GIF. The world waits for each frame to be taken over, so none is skipped and none
//! piles up.

use std::collections::VecDeque;
use std::path::Path;

use crossbeam_channel::{Sender, TrySendError};

use crate::format::picture::{Animation, Crop};
use crate::format::write_atomically;
use crate::worker::CaptureRequest;
use crate::world::{Color, Frame, Result, Speed};

/// Dropping it ends the animation.
pub struct Recording {
    next_request: CaptureRequest,
    frames: u64,
    /// With `None`, it goes on until it is stopped.
    length: Option<u64>,
    encoder: Sender<(Frame, Vec<Color>)>,
    /// The frames for which the encoder has had no room yet.
    waiting: VecDeque<(Frame, Vec<Color>)>,
}

pub enum EncoderStatus {
    /// The encoder has taken all frames, so the world may go on to the frame of this request.
    Ready(CaptureRequest),
    /// There was nothing to pass on, or no room for it.
    Waiting,
    /// The animation has its length, or the encoder has failed.
    Ended,
}

impl Recording {
    /// Also returns the encoder, which is to run on another thread until the recording ends.
    pub fn new(
        crop: Crop,
        speed: Speed,
        next_request: CaptureRequest,
        length: Option<u64>,
    ) -> (Self, impl FnOnce(&Path) -> Result<()> + Send) {
        let (encoder, frames) = crossbeam_channel::bounded::<(Frame, Vec<Color>)>(2);
        let encode = move |path: &Path| {
            let Ok(first) = frames.recv() else { return Ok(()) };
            write_atomically(path, |out| {
                let mut animation = Animation::begin(crop, speed, out)?;
                for (frame, colors) in [first].into_iter().chain(frames) {
                    animation.add(&frame, &colors)?;
                }
                animation.finish()?;
                Ok(())
            })
        };
        (Self { next_request, frames: 0, length, encoder, waiting: VecDeque::new() }, encode)
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn add(&mut self, frame: Frame, colors: Vec<Color>) {
        // A frame that an earlier recording asked for may still arrive.
        if frame.view.is_shaped_like(self.next_request.view) {
            self.waiting.push_back((frame, colors));
        }
    }

    pub fn feed_encoder(&mut self) -> EncoderStatus {
        let mut status = EncoderStatus::Waiting;
        while let Some(frame) = self.waiting.pop_front() {
            match self.encoder.try_send(frame) {
                Ok(()) => {
                    self.frames += 1;
                    if self.length.is_some_and(|length| self.frames >= length) {
                        return EncoderStatus::Ended;
                    }
                    status = EncoderStatus::Ready(self.next_request);
                }
                Err(TrySendError::Full(frame)) => {
                    self.waiting.push_front(frame);
                    return EncoderStatus::Waiting;
                }
                Err(TrySendError::Disconnected(_)) => return EncoderStatus::Ended,
            }
        }
        status
    }
}
