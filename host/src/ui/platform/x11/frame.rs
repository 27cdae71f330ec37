//! Tells the window manager the window's title and its least size, and asks it for the full screen.

use x11rb::connection::Connection;
use x11rb::properties::WmSizeHints;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, PropMode, Screen,
    Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Atoms, Result};

/// How far below the root a window manager's frames may put a window.
const MAX_DEPTH: u8 = 3;

pub struct Frame {
    pub window: Window,
    connection: RustConnection,
    atoms: Atoms,
    screen: Screen,
}

impl Frame {
    /// Finds our window by a title that no other has, which is the only way.
    pub fn find(unique_title: &str) -> Result<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let atoms = Atoms::new(&connection)?.reply()?;
        let screen = connection.setup().roots[screen].clone();
        let window = find(&connection, screen.root, &atoms, unique_title, MAX_DEPTH)
            .ok_or("the window is not on this display")?;
        Ok(Self { window, connection, atoms, screen })
    }

    pub fn set_title(&self, title: &str) -> Result<()> {
        let utf8 = self.atoms.UTF8_STRING;
        for property in [self.atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()] {
            self.connection.change_property8(
                PropMode::REPLACE,
                self.window,
                property,
                utf8,
                title.as_bytes(),
            )?;
        }
        Ok(self.connection.sync()?)
    }

    /// In pixels. It never asks for more than most of the screen.
    pub fn set_least_size(&self, [width, height]: [f32; 2]) -> Result<()> {
        let within = |side: f32, screen: u16| side.min(0.9 * f32::from(screen)) as i32;
        let least = (
            within(width, self.screen.width_in_pixels),
            within(height, self.screen.height_in_pixels),
        );
        let known = WmSizeHints::get_normal_hints(&self.connection, self.window)?.reply()?;
        let hints = WmSizeHints { min_size: Some(least), ..known.unwrap_or_default() };
        hints.set_normal_hints(&self.connection, self.window)?;
        Ok(self.connection.sync()?)
    }

    /// With a size to return to, it leaves the full screen.
    pub fn set_full_screen(&self, return_to: Option<(f32, f32)>) -> Result<()> {
        let Self { window, connection, atoms, screen } = self;
        let manager = connection.get_property(
            false,
            screen.root,
            atoms._NET_SUPPORTING_WM_CHECK,
            AtomEnum::WINDOW,
            0,
            1,
        )?;
        if manager.reply()?.value.is_empty() {
            // A kiosk may well have no window manager.
            let whole = (screen.width_in_pixels.into(), screen.height_in_pixels.into());
            let (width, height) = return_to.unwrap_or(whole);
            let place =
                ConfigureWindowAux::new().x(0).y(0).width(width as u32).height(height as u32);
            connection.configure_window(*window, &place)?;
        } else {
            let request = [return_to.is_none().into(), atoms._NET_WM_STATE_FULLSCREEN, 0, 1, 0];
            let event = ClientMessageEvent::new(32, *window, atoms._NET_WM_STATE, request);
            let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            connection.send_event(false, screen.root, mask, event)?;
        }
        Ok(connection.sync()?)
    }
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
