//! Rules that are written as text, such as formulas, and the languages that run them.

use serde::{Deserialize, Serialize};

/// A rule's text, on its way to the plugin of its language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub id: String,
    /// How messages name its file.
    pub name: String,
    pub text: String,
}

/// What a language says about its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Syntax {
    /// Without the dot.
    pub file_extension: String,
    /// What starts a comment that runs to the end of its line. Empty if nothing does.
    pub line_comment: String,
    pub keywords: Vec<String>,
    pub built_ins: Vec<String>,
    /// A short help text.
    pub reference: String,
}
