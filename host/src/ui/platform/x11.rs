//! What the window library lacks on X11: a size that suits the screen, and dropped files. It
//! ignores the `file://` lists that file managers send, so a hidden window of our own receives
//! them, as XDND's proxy.

use std::error::Error;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VERSION: u32 = 5;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndProxy, XdndPosition, XdndStatus, XdndDrop, XdndFinished, XdndSelection, XdndActionCopy,
        _NET_WM_NAME, UTF8_STRING,
        URI_LIST: b"text/uri-list",
    }
}

/// In pixels.
pub fn screen_size() -> Option<[f32; 2]> {
    let (x, screen) = x11rb::connect(None).ok()?;
    let screen = x.setup().roots.get(screen)?;
    Some([screen.width_in_pixels, screen.height_in_pixels].map(f32::from))
}

/// Serves the window whose title is `marker`, which is the only way to find it, and gives it its
/// real `title`. Returns only when the display or the receiver has gone.
pub fn serve(marker: &str, title: &str, files: &Sender<PathBuf>) -> Result<()> {
    let (x, screen) = x11rb::connect(None)?;
    let (root, atoms, proxy) =
        (x.setup().roots[screen].root, Atoms::new(&x)?.reply()?, x.generate_id()?);
    let window = find(&x, root, &atoms, marker, 3).ok_or("the window is not on this display")?;
    x.create_window(
        0,
        proxy,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &Default::default(),
    )?;
    for owner in [proxy, window] {
        x.change_property32(PropMode::REPLACE, owner, atoms.XdndAware, AtomEnum::ATOM, &[VERSION])?;
        x.change_property32(PropMode::REPLACE, owner, atoms.XdndProxy, AtomEnum::WINDOW, &[proxy])?;
    }
    x.change_property8(
        PropMode::REPLACE,
        window,
        atoms._NET_WM_NAME,
        atoms.UTF8_STRING,
        title.as_bytes(),
    )?;
    x.change_property8(
        PropMode::REPLACE,
        window,
        AtomEnum::WM_NAME,
        AtomEnum::STRING,
        title.as_bytes(),
    )?;
    let tell = |source, kind, data: [u32; 5]| {
        x.send_event(
            false,
            source,
            EventMask::NO_EVENT,
            ClientMessageEvent::new(32, source, kind, data),
        )
    };
    let mut source = 0;
    loop {
        x.flush()?;
        match x.wait_for_event()? {
            Event::ClientMessage(message) if message.type_ == atoms.XdndPosition => {
                tell(
                    message.data.as_data32()[0],
                    atoms.XdndStatus,
                    [window, 1, 0, 0, atoms.XdndActionCopy],
                )?;
            }
            Event::ClientMessage(message) if message.type_ == atoms.XdndDrop => {
                let [from, _, time, ..] = message.data.as_data32();
                source = from;
                x.convert_selection(
                    proxy,
                    atoms.XdndSelection,
                    atoms.URI_LIST,
                    atoms.XdndSelection,
                    time,
                )?;
            }
            Event::SelectionNotify(_) => {
                let list = x
                    .get_property(true, proxy, atoms.XdndSelection, AtomEnum::ANY, 0, 1 << 16)?
                    .reply()?;
                let path = first_path(&String::from_utf8_lossy(&list.value));
                tell(
                    source,
                    atoms.XdndFinished,
                    [window, path.is_some().into(), atoms.XdndActionCopy, 0, 0],
                )?;
                path.map(|path| files.send(path)).transpose()?;
            }
            _ => {}
        }
    }
}

fn find(x: &impl Connection, window: u32, atoms: &Atoms, title: &str, depth: u8) -> Option<u32> {
    let name = x
        .get_property(false, window, atoms._NET_WM_NAME, AtomEnum::ANY, 0, 64)
        .ok()?
        .reply()
        .ok()?;
    if name.value == title.as_bytes() {
        return Some(window);
    }
    let deeper = depth.checked_sub(1)?;
    x.query_tree(window)
        .ok()?
        .reply()
        .ok()?
        .children
        .into_iter()
        .rev()
        .find_map(|child| find(x, child, atoms, title, deeper))
}

fn first_path(list: &str) -> Option<PathBuf> {
    let address = list.lines().find_map(|line| line.trim().strip_prefix("file://"))?;
    // A host's name may stand before the path.
    let path = &address[address.find('/')?..];
    Some(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into())
}

#[test]
fn a_list_of_addresses_gives_its_first_file() {
    let list =
        "# comment\r\nhttps://example.org/a\r\nfile://localhost/tmp/a%20b%C3%A9.rle\r\nfile:///b";
    assert_eq!(first_path(list), Some("/tmp/a bé.rle".into()));
}
