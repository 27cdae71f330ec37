//! Small pieces that the panels share, which give the window its one look.

mod buttons;
mod colors;
mod entry;
mod labels;
mod navigation;
mod overlays;
mod words;

pub use self::buttons::{
    choice, emphasized, list_item, named, skip_to_end, tabs, toggle, width_of_buttons,
};
pub use self::colors::{color32, swatch};
pub use self::entry::{InitialFocus, checked_row, entry, focus_and_select, text_field};
pub use self::labels::{note, row, section, warning, with_help};
pub use self::navigation::{scroll_area, scroll_to_focus, show_focus};
pub use self::overlays::{Answer, Buttons, Clicks, button_row, card, dialog, side_window};
pub use self::words::{counted, grouped, number_text, state_name, with_system_keys};
