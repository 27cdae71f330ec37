//! What the window and a recording want to see of a world, and the last that they were shown.

use std::sync::Arc;

use super::Viewport;
use crate::worker::{CaptureRequest, Message, Status, Worker};
use crate::world::{AreaCount, Frame, PeekedCell, Rect, View};

#[derive(Default)]
pub struct Monitor {
    pub frame: Arc<Frame>,
    pub status: Status,
    /// The last cell under the pointer that the worker has told of.
    pub peeked: Option<PeekedCell>,
    /// The last count of the selection that the worker has told of.
    pub counted: Option<AreaCount>,
    /// The view whose frame the worker still owes.
    awaited_view: Option<View>,
    peek: Option<(i64, i64)>,
    selection: Option<Rect>,
    /// The next frame that a recording wants.
    capture: Option<CaptureRequest>,
}

impl Monitor {
    /// Asks for one frame. The window asks again once it has drawn that, so frames never pile up.
    pub fn look(&mut self, worker: Option<&Worker>, viewport: &Viewport) {
        let &Viewport { view, peek, selection, .. } = viewport;
        if self.awaited_view != Some(view) {
            self.awaited_view = Some(view);
            send(worker, Message::Look(view));
        }
        if self.peek != peek {
            self.peek = peek;
            send(worker, Message::Peek(peek));
        }
        if self.selection != selection {
            self.selection = selection;
            send(worker, Message::Count(selection));
        }
    }

    pub fn request_capture(&mut self, worker: Option<&Worker>, request: Option<CaptureRequest>) {
        self.capture = request;
        send(worker, Message::Capture(request));
    }

    pub fn receive_frame(&mut self, frame: Frame, status: Status) {
        if self.awaited_view == Some(frame.view) {
            self.awaited_view = None;
        }
        self.frame = Arc::new(frame);
        self.status = status;
    }

    /// Asks again for all that is awaited, of a worker that is new or has been replaying.
    pub fn repeat_requests(&self, worker: &Worker) {
        worker.send(Message::Capture(self.capture));
        worker.send(Message::Peek(self.peek));
        worker.send(Message::Count(self.selection));
        if let Some(view) = self.awaited_view {
            worker.send(Message::Look(view));
        }
    }
}

fn send(worker: Option<&Worker>, message: Message) {
    if let Some(worker) = worker {
        worker.send(message);
    }
}
