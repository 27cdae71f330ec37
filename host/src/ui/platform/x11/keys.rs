//! Hears the window's key presses a second time, for the keycodes and keysyms that miniquad drops.

use std::collections::VecDeque;

use x11rb::connection::Connection;
use x11rb::connection::RequestConnection;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{self, ConnectionExt as _, GetMapRequest, MapPart};
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyPressEvent, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::Result;
use crate::ui::platform::input::{RawEvent, X11Key};

pub struct KeyListener {
    connection: RustConnection,
    /// The presses that miniquad has yet to report.
    presses: VecDeque<KeyPressEvent>,
}

impl KeyListener {
    pub fn new(window: Window) -> Result<Self> {
        let (connection, _) = x11rb::connect(None)?;
        // With this extension, an event's state also tells which layout is active.
        connection.xkb_use_extension(1, 0)?.reply()?;
        let input = EventMask::KEY_PRESS | EventMask::POINTER_MOTION | EventMask::BUTTON_RELEASE;
        let attributes = ChangeWindowAttributesAux::new().event_mask(input);
        connection.change_window_attributes(window, &attributes)?.check()?;
        Ok(Self { connection, presses: VecDeque::new() })
    }

    /// Reads what the server has sent, and returns whether there was anything.
    pub fn receive(&mut self) -> bool {
        let mut received = false;
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            received = true;
            if let Event::KeyPress(press) = event {
                self.presses.push_back(press);
            }
        }
        received
    }

    /// Adds what the server knows to each `KeyDown`. Both connections get the same presses in the
    /// same order, so they pair up one for one. A press that cannot be completed stays usable.
    pub fn complete(&mut self, events: &mut [RawEvent]) {
        for event in events {
            if let RawEvent::KeyDown { x11, .. } = event {
                *x11 = self.next_key().ok();
            }
        }
    }

    fn next_key(&mut self) -> Result<X11Key> {
        // After a round trip, every press that miniquad has seen has arrived here too.
        self.connection.sync()?;
        self.receive();
        let press = self.presses.pop_front().ok_or("the key was pressed before we listened")?;
        Ok(X11Key { keycode: press.detail, keysym: self.keysym(&press)? })
    }

    /// Asks the server each time, so that a change of layout needs no tracking.
    fn keysym(&self, press: &KeyPressEvent) -> Result<u32> {
        let request = GetMapRequest {
            device_spec: xkb::ID::USE_CORE_KBD.into(),
            full: MapPart::KEY_TYPES,
            partial: MapPart::KEY_SYMS,
            first_key_sym: press.detail,
            n_key_syms: 1,
            ..GetMapRequest::default()
        };
        let map = self.connection.send_trait_request_with_reply(request)?.reply()?.map;
        Ok(look_up(&map, press.state.into()).unwrap_or(x11rb::NO_SYMBOL))
    }
}

/// A key has a row of symbols for each layout, which XKB calls a group. The key's type says which
/// modifiers choose which level of the row.
fn look_up(map: &xkb::GetMapMap, state: u16) -> Option<u32> {
    let key = map.syms_rtrn.as_ref()?.first()?;
    let group_count = usize::from(key.group_info & 0x0f);
    let active_group = usize::from((state >> 13) & 0b11);
    let group = active_group.checked_rem(group_count)?;
    let key_type = map.types_rtrn.as_ref()?.get(usize::from(key.kt_index[group]))?;
    let modifiers = state & u16::from(key_type.mods_mask);
    let entry =
        key_type.map.iter().find(|entry| entry.active && u16::from(entry.mods_mask) == modifiers);
    let level = entry.map_or(0, |entry| usize::from(entry.level));
    key.syms.get(group * usize::from(key.width) + level).copied()
}
