//! Reads the dependency files that compilers write, as rules for Make: `target: file file`.

/// The files that cargo or rustc lists. They escape only spaces.
pub fn from_rust(text: &str) -> Vec<String> {
    let mut files = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let Some((_target, list)) = line.split_once(": ") else { continue };
        let mut file = String::new();
        for piece in list.split(' ') {
            if let Some(before_space) = piece.strip_suffix('\\') {
                file.push_str(before_space);
                file.push(' ');
            } else if !file.is_empty() || !piece.is_empty() {
                file.push_str(piece);
                files.push(std::mem::take(&mut file));
            }
        }
    }
    files
}

/// The files that gcc or clang lists. They also wrap long lines, and escape `#` and `$`.
pub fn from_c(text: &str) -> Vec<String> {
    let unwrapped = text.replace("\r\n", "\n").replace("\\\n", " ");
    from_rust(&unwrapped.replace("\\#", "#").replace("$$", "$"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rust_escapes_only_spaces() {
        let text = "C:\\t\\r.dll: C:\\my\\ \\ rule\\a.rs /b$$#.rs\n\nb.rs:\n# env-dep:A=b: c\n";
        assert_eq!(from_rust(text), ["C:\\my  rule\\a.rs", "/b$$#.rs"]);
    }

    #[test]
    fn c_has_a_wrapped_rule_for_each_source() {
        let text = "rule: a.c h\\ h\\#$$.h \\\r\n ../far.h\nrule: \\\n b.c\n";
        assert_eq!(from_c(text), ["a.c", "h h#$.h", "../far.h", "b.c"]);
    }
}
