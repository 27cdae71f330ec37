//! The comment lines at the top of a formula.

#[derive(Debug, Default, PartialEq)]
pub struct Header {
    /// The first line.
    pub title: Option<String>,
    /// The others, joined into paragraphs.
    pub about: String,
}

impl Header {
    pub fn read(text: &str) -> Self {
        let lines = text.lines().map(str::trim).skip_while(|line| line.is_empty());
        let mut comments = lines
            .take_while(|line| line.starts_with('#'))
            .map(|line| line.trim_start_matches('#').trim());
        let title = comments.find(|line| !line.is_empty()).map(str::to_owned);
        let comments: Vec<&str> = comments.collect();
        let mut paragraphs = Vec::new();
        for lines in comments.split(|line| line.is_empty()) {
            if !lines.is_empty() {
                paragraphs.push(lines.join(" "));
            }
        }
        Self { title, about: paragraphs.join("\n\n") }
    }
}
