//! What miniquad lacks on X11: the screen's size, the window's frame, dropped files, dead keys and the keys' positions.
//! Each is fetched over a connection of our own, since miniquad does not share its one.

mod drops;
mod frame;
mod keys;

use std::error::Error;

use x11rb::connection::Connection;
use x11rb::rust_connection::RustConnection;

pub use self::drops::receive_drops;
pub use self::frame::Frame;
pub use self::keys::KeyListener;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndProxy, XdndPosition, XdndStatus, XdndDrop, XdndFinished, XdndSelection, XdndActionCopy,
        _NET_WM_NAME, _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_SUPPORTING_WM_CHECK, UTF8_STRING,
        URI_LIST: b"text/uri-list",
    }
}

/// A server with no other client, such as Xvfb, restarts when this is dropped, and refuses whoever
/// connects meanwhile. So keep it until the window has opened.
pub struct Screen {
    pub pixels: [f32; 2],
    _connection: RustConnection,
}

impl Screen {
    pub fn connect() -> Option<Self> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let screen = connection.setup().roots.get(screen)?;
        let pixels = [screen.width_in_pixels, screen.height_in_pixels].map(f32::from);
        Some(Self { pixels, _connection: connection })
    }
}
