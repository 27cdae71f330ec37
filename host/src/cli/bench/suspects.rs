//! Finds the lines of a slow rule that usually keep a compiler from making vector code.
//!
//! It goes by the text alone, which is enough for a hint about a rule that has proved slow.

use crate::catalog::Language;

const INLINE: &str = "#[inline(always)]";

struct Function<'a> {
    file: &'a str,
    name: &'a str,
    is_inlined: bool,
    /// From the signature on, without comments, each with its number.
    lines: Vec<(usize, &'a str)>,
}

/// A message for each suspect in `next` and in the functions that it calls. `files` has each file's
/// name and text.
pub fn find(language: Language, files: &[(String, String)], range: usize) -> Vec<String> {
    let mut unvisited: Vec<Function> =
        files.iter().flat_map(|(name, text)| functions_in(language, name, text)).collect();
    let mut pending: Vec<Function> = unvisited
        .extract_if(.., |function| ["next", "next_fields"].contains(&function.name))
        .collect();
    let mut messages = Vec::new();
    while let Some(Function { file, name, is_inlined, lines }) = pending.pop() {
        if language == Language::Rust && !is_inlined {
            messages.push(format!("{file}:{}: `{name}` needs {INLINE}.", lines[0].0));
        }
        for (index, &(number, line)) in lines.iter().enumerate() {
            let cause = match language {
                Language::C => cause_in_c_loop(line, &lines[..index], range),
                Language::Rust => None,
            };
            if let Some(cause) = cause_in(language, line).or(cause) {
                messages.push(format!("{file}:{number}: {cause}"));
            }
            pending.extend(unvisited.extract_if(.., |callee| calls(line, callee.name)));
        }
    }
    messages
}

/// A function of another type, such as `Probability::new`, may have the same name as one of the rule's.
fn calls(line: &str, name: &str) -> bool {
    line.match_indices(&format!("{name}(")).any(|(place, _)| {
        let before = &line[..place];
        before.ends_with("Self::")
            || !before.ends_with(|last: char| last.is_alphanumeric() || "_:".contains(last))
    })
}

/// `earlier` has the function's lines before this one.
fn cause_in_c_loop(line: &str, earlier: &[(usize, &str)], range: usize) -> Option<&'static str> {
    if range < 2 || !line.trim_start().starts_with("for") {
        return None;
    }
    let is_unrolled = earlier.last().is_some_and(|(_, line)| line.contains("unroll"));
    if earlier.iter().any(|(_, line)| line.contains("return ")) {
        Some("a vector cannot read far cells after a `return`. Move this loop before it.")
    } else if range >= 3 && !is_unrolled {
        Some("at this range, the loop needs `#pragma GCC unroll 16` on the line before it.")
    } else {
        None
    }
}

fn cause_in(language: Language, line: &str) -> Option<&'static str> {
    let is_rust = language == Language::Rust;
    let has_any = |parts: &[&str]| parts.iter().any(|part| line.contains(part));
    Some(if has_variable_after(line, " % ") || has_variable_after(line, " / ") {
        "a vector cannot divide by a variable, unless it is a float. Compare and subtract instead."
    } else if has_variable_index(line) && is_rust {
        "a vector cannot look up a table. Use `Set`, `Probabilities` or `match`."
    } else if has_variable_index(line) {
        "a vector cannot look up a table. Compare, and choose with `?:`."
    } else if has_variable_after(line, " >> ") || has_variable_after(line, " << ") {
        "a vector cannot shift bytes by a variable. Compare instead."
    } else if has_any(&["powi(", "powf(", "pow(", "exp(", "expf(", ".ln(", "log(", "sin(", "cos("])
    {
        if is_rust {
            "this calls the math library. Compute it once in `new`, as `Probabilities` does."
        } else {
            "this calls the math library. Compute it once in `create`."
        }
    } else if line.trim_start().starts_with("for")
        && has_any(&["self.", "self->"])
        && !has_any(&[".iter()"])
    {
        "this loop has no fixed length. Loop between constants."
    } else if has_any(&["rand()", "random()"]) {
        "this calls a library for chance. Use the cell's own, which is the same in every run."
    } else if has_any(&["rulelab_chance("]) {
        "this computes the whole chance for each cell. Use `rulelab_cell_chance`."
    } else if is_rust && has_any(&[".iter()", ".offsets(", "Vec", "vec!"]) {
        "a loop over a list has no fixed length. Use `count`, or loops between constants."
    } else if is_rust && line.trim_start().starts_with("let ") && line.contains("= |") {
        "a closure with a loop in it is not unrolled. Make it a function with #[inline(always)]."
    } else {
        return None;
    })
}

/// Constants are written in capitals, so a name in lowercase is taken for a variable.
fn starts_with_variable(text: &str) -> bool {
    text.trim_start_matches('(').starts_with(char::is_lowercase)
}

fn has_variable_after(line: &str, operator: &str) -> bool {
    line.split(operator).skip(1).any(starts_with_variable)
}

fn has_variable_index(line: &str) -> bool {
    line.match_indices('[').any(|(place, _)| {
        line[..place].ends_with(|before: char| before.is_alphanumeric() || before == ']')
            && starts_with_variable(&line[place + 1..])
    })
}

fn functions_in<'a>(language: Language, file: &'a str, text: &'a str) -> Vec<Function<'a>> {
    let mut functions: Vec<Function> = Vec::new();
    let mut open_braces = None;
    let mut is_inlined = false;
    for (number, line) in (1..).zip(text.lines()) {
        let line =
            line.split("//").next().unwrap_or_default().split("/*").next().unwrap_or_default();
        is_inlined |= line.contains(INLINE);
        if open_braces.is_none()
            && let Some(name) = name_of_function(language, line)
        {
            functions.push(Function { file, name, is_inlined, lines: Vec::new() });
            open_braces = Some(0);
        }
        if let (Some(open), Some(function)) = (&mut open_braces, functions.last_mut()) {
            function.lines.push((number, line));
            *open += line.matches('{').count() as isize - line.matches('}').count() as isize;
            if *open <= 0 && line.contains(['}', ';']) {
                open_braces = None;
                is_inlined = false;
            }
        }
    }
    functions
}

fn name_of_function(language: Language, line: &str) -> Option<&str> {
    let (head, _) = line.split_once('(')?;
    match language {
        Language::Rust => {
            let (_, rest) = line.split_once("fn ")?;
            rest.split(['(', '<']).next()
        }
        // A definition starts at the margin, with its type.
        Language::C if line.starts_with(char::is_alphabetic) && head.contains(' ') => {
            head.rsplit([' ', '*']).next().filter(|name| !name.is_empty())
        }
        Language::C => None,
    }
}

#[test]
fn only_what_next_reaches_is_suspected() {
    let places = |language, text: &str| {
        let messages = find(language, &[("a".into(), text.into())], 3);
        Vec::from_iter(
            messages.iter().map(|message| message.split(' ').take(3).collect::<String>()),
        )
    };
    let rust = "fn new(n: u8) -> u8 { 9 % n }
        fn helper(&self, n: u8) -> u8 {
            self.table[usize::from(n)] // 9 % n
        }
        #[inline(always)]
        fn next(&self, cell: &Cell) -> u8 {
            let half = cell.state() / 2 + SIZES[0];
            Set::new(self.helper(half)) % self.colors
        }";
    assert_eq!(places(Language::Rust, rust), ["a:8:avector", "a:2:`helper`needs", "a:3:avector"]);
    let c = "static int create(int n) {\n    return 9 % n;\n}
static uint8_t next(const rule *self,
                    const rulelab_cell *cell) {
    return exp(self->heat) > 2;
}";
    assert_eq!(places(Language::C, c), ["a:6:thiscalls"]);
    let loops = "static uint8_t next(const rule *self, const rulelab_cell *cell) {
    for (int dx = -3; dx <= 3; dx++) {}
    #pragma GCC unroll 16
    for (int dx = -3; dx <= 3; dx++) {}
    for (int dx = 0; dx <= self->range; dx++) {}
    if (sum > 3) { return 0; }
    for (int dx = -3; dx <= 3; dx++) {}
}";
    assert_eq!(places(Language::C, loops), ["a:2:atthis", "a:5:thisloop", "a:7:avector"]);
}
