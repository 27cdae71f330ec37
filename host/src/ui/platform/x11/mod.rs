//! What miniquad lacks on X11: the screen's size, dropped files, dead keys and the keys' positions.
//! Each is fetched over a connection of our own, since miniquad does not share its one.

mod drops;
mod keys;

use std::error::Error;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, PropMode, Window};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

pub use self::drops::receive_drops;
pub use self::keys::KeyListener;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How far below the root a window manager's frames may put a window.
const MAX_DEPTH: u8 = 3;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndProxy, XdndPosition, XdndStatus, XdndDrop, XdndFinished, XdndSelection, XdndActionCopy,
        _NET_WM_NAME, UTF8_STRING,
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

/// Finds our window by its `unique_title`, which is the only way, and gives it its real `title`.
pub fn claim_window(unique_title: &str, title: &str) -> Result<Window> {
    let (connection, screen) = x11rb::connect(None)?;
    let atoms = Atoms::new(&connection)?.reply()?;
    let root = connection.setup().roots[screen].root;
    let window = find(&connection, root, &atoms, unique_title, MAX_DEPTH)
        .ok_or("the window is not on this display")?;
    for (property, kind) in [
        (atoms._NET_WM_NAME, atoms.UTF8_STRING),
        (AtomEnum::WM_NAME.into(), AtomEnum::STRING.into()),
    ] {
        connection.change_property8(PropMode::REPLACE, window, property, kind, title.as_bytes())?;
    }
    connection.sync()?;
    Ok(window)
}

fn find(
    connection: &impl Connection,
    window: Window,
    atoms: &Atoms,
    title: &str,
    depth: u8,
) -> Option<Window> {
    let request = connection.get_property(false, window, atoms._NET_WM_NAME, AtomEnum::ANY, 0, 64);
    if request.ok()?.reply().ok()?.value == title.as_bytes() {
        return Some(window);
    }
    let deeper = depth.checked_sub(1)?;
    let children = connection.query_tree(window).ok()?.reply().ok()?.children;
    // The topmost window is listed last, and a new window is usually on top.
    children.into_iter().rev().find_map(|child| find(connection, child, atoms, title, deeper))
}
