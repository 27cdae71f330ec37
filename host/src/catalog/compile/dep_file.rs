//! Learns from a compiler which files it has read. Most write rules for Make: `target: file file`.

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

/// The files that a preprocessor's output names, in lines like `#line 1 "file"` or `# 1 "file"`.
pub fn from_preprocessed(text: &str) -> Vec<String> {
    let mut files = Vec::new();
    for line in text.lines().map(str::trim_start) {
        if (line.starts_with("#line ") || line.starts_with("# "))
            && let Some(quoted) = line.split('"').nth(1)
            && !quoted.starts_with('<')
        {
            files.push(quoted.replace("\\\\", "\\"));
        }
    }
    files.sort();
    files.dedup();
    files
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

    #[test]
    fn a_preprocessor_names_each_file_many_times() {
        let text = "#line 1 \"r\\\\a.c\"\r\n# 1 \"<built-in>\" 3\n  # 1 \"b h.h\" 1\n\
            char *c = \"c.h\";\n#pragma message \"d.h\"\n#line 9 \"r\\\\a.c\"";
        assert_eq!(from_preprocessed(text), ["b h.h", "r\\a.c"]);
    }
}
