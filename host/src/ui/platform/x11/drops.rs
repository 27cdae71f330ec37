//! Receives dropped files. miniquad ignores the `file://` lists that file managers send, so a hidden
//! window of our own stands in for the real one, as the XDND protocol's proxy.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{Atoms, Result};

const XDND_VERSION: u32 = 5;

/// Sends the first file of each drop on `window`. Returns only when the display or the receiver
/// has gone.
pub fn receive_drops(window: Window, files: &Sender<PathBuf>) -> Result<()> {
    let (connection, screen) = x11rb::connect(None)?;
    let atoms = Atoms::new(&connection)?.reply()?;
    let root = connection.setup().roots[screen].root;
    let proxy = connection.generate_id()?;
    connection.create_window(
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
        connection.change_property32(
            PropMode::REPLACE,
            owner,
            atoms.XdndAware,
            AtomEnum::ATOM,
            &[XDND_VERSION],
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            owner,
            atoms.XdndProxy,
            AtomEnum::WINDOW,
            &[proxy],
        )?;
    }
    let reply = |source, kind, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, source, kind, data);
        connection.send_event(false, source, EventMask::NO_EVENT, message)
    };
    let selection = atoms.XdndSelection;
    let mut drop_source = x11rb::NONE;
    loop {
        connection.flush()?;
        match connection.wait_for_event()? {
            Event::ClientMessage(message) if message.type_ == atoms.XdndPosition => {
                let [source, ..] = message.data.as_data32();
                reply(source, atoms.XdndStatus, [window, 1, 0, 0, atoms.XdndActionCopy])?;
            }
            Event::ClientMessage(message) if message.type_ == atoms.XdndDrop => {
                let [source, _, time, ..] = message.data.as_data32();
                drop_source = source;
                connection.convert_selection(proxy, selection, atoms.URI_LIST, selection, time)?;
            }
            Event::SelectionNotify(_) => {
                let list =
                    connection.get_property(true, proxy, selection, AtomEnum::ANY, 0, 1 << 16)?;
                let path = first_path(&String::from_utf8_lossy(&list.reply()?.value));
                let accepted = u32::from(path.is_some());
                reply(
                    drop_source,
                    atoms.XdndFinished,
                    [window, accepted, atoms.XdndActionCopy, 0, 0],
                )?;
                if let Some(path) = path {
                    files.send(path)?;
                }
            }
            _ => {}
        }
    }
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
