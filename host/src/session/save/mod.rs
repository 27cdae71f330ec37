//! Writing worlds to files and to the clipboard: on request, as animations, and as autosaves.

mod autosave;
mod autosave_folder;
mod copy;
mod export;
mod preset_name;
mod recording;
mod text;

pub use autosave::Autosaver;
pub use autosave_folder::AutosaveOffer;
pub use copy::copy_rule;
pub use export::Export;
pub use preset_name::preset_file_name;
pub use recording::{EncoderStatus, Recording};
pub use text::{clipboard_text, text_under_rule};
