//! The title and the description of a TOML file, for lists that must not load what they list.

use super::{File, document};

#[derive(Default)]
pub struct Heading {
    pub title: Option<String>,
    pub about: Option<String>,
}

impl Heading {
    /// Whatever cannot be read is `None`.
    pub fn of(file: &File) -> Self {
        let heading = document::peek(file, |root| {
            let text = |key| root.get(key)?.text().ok();
            Some(Self { title: text("title"), about: text("about") })
        });
        heading.unwrap_or_default()
    }
}
