//! Says whether a rule runs at vector speed, and if not, why.

use super::suspects;
use crate::catalog::Language;

/// Vector code is at least this much faster than one call a cell.
const VECTOR_GAIN: f64 = 4.0;
/// Below this gain, part of the rule may still run one cell at a time.
const FULL_GAIN: f64 = 20.0;
/// A loop that takes one cell at a time would have to do so in about three cycles to reach this.
const BEYOND_SCALAR: f64 = 1.5;
/// The Rust SDK has vector loops up to this range, for a rule without fields.
const WIDEST_VECTOR_RANGE: usize = 3;
const STEP_MACRO: &str = "RULELAB_DEFINE_STEP";
const MOST_SUSPECTS: usize = 5;

/// Speeds are in billions of cell updates a second.
pub struct Findings {
    pub range: usize,
    pub has_fields: bool,
    pub one_call_a_cell: f64,
    /// Under AVX2 if there is that, since most processors have no more.
    pub usual: f64,
}

pub struct Code {
    pub language: Language,
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
}

/// `code` is `None` for a built-in rule or a ready library.
pub fn diagnose(findings: &Findings, code: Option<&Code>) -> String {
    let range = findings.range;
    let gain = findings.usual / findings.one_call_a_cell;
    let suspects =
        code.map_or(Vec::new(), |code| suspects::find(code.language, &code.files, range));
    if gain >= FULL_GAIN || (gain >= VECTOR_GAIN && suspects.is_empty()) {
        return "The rule runs at vector speed.".into();
    }
    if gain >= VECTOR_GAIN {
        return listed(
            "The rule runs partly at vector speed. These lines may hold it back:",
            &suspects,
        );
    }
    let Some(code) = code else {
        return if findings.usual >= BEYOND_SCALAR {
            "The rule runs at vector speed, with one loop for every instruction set.".into()
        } else {
            format!("The rule gains little from vector code. Its range is {range}.")
        };
    };
    let has_own_loop = code.files.iter().all(|(_, text)| !text.contains(STEP_MACRO));
    let has_own_step = code.files.iter().any(|(_, text)| text.contains("fn step("));
    let widest = if findings.has_fields { 1 } else { WIDEST_VECTOR_RANGE };
    match code.language {
        Language::C if has_own_loop && findings.usual >= BEYOND_SCALAR => format!(
            "The rule runs at vector speed. It has one loop for every instruction set, so these rows are alike.\n  \
             {STEP_MACRO} in rulelab.h would compile it for the wider ones too."
        ),
        Language::C if has_own_loop => format!(
            "The rule's own loop gains little from vector code. Write what one cell becomes, and let\n  \
             {STEP_MACRO} in rulelab.h write the loops."
        ),
        Language::Rust if has_own_step && range > widest => format!(
            "At its range of {range}, the rule's own `step` does the work, so there is no gain to judge."
        ),
        Language::Rust if range > widest => format!(
            "The rule's range is {range}, and above {widest}, `next` runs one cell at a time.\n  \
             Override `step` to work on whole rows, as the manual shows under \"Making it fast\"."
        ),
        _ if suspects.is_empty() => {
            "The rule gains little from vector code. Look for a call to a library, or for a loop whose length\n  is not a constant.".into()
        }
        _ => listed("The rule gains little from vector code.", &suspects),
    }
}

fn listed(verdict: &str, suspects: &[String]) -> String {
    format!("{verdict}\n  {}", suspects[..suspects.len().min(MOST_SUSPECTS)].join("\n  "))
}

#[test]
fn the_cause_is_named_in_the_rules_own_language() {
    let says = |language, text: &str, range, speed, words: &str| {
        let code = Code { language, files: vec![("a".into(), text.into())] };
        let findings = Findings {
            range,
            has_fields: text.contains("FIELDS"),
            one_call_a_cell: speed,
            usual: speed,
        };
        crate::support::assert_says(&diagnose(&findings, Some(&code)), words);
    };
    says(Language::C, "", 1, 5.0, "runs at vector speed");
    says(Language::C, "", 1, 0.2, "let\n  RULELAB_DEFINE_STEP in rulelab.h write the loops");
    says(Language::Rust, "", 5, 0.01, "range is 5, and above 3");
    says(Language::Rust, "fn step(", 5, 0.01, "own `step`");
    says(Language::Rust, "const FIELDS", 2, 0.01, "range is 2, and above 1");
    says(Language::Rust, "", 2, 0.01, "not a constant");
    says(
        Language::Rust,
        "\nfn next(&self) -> u8 { 1 }",
        1,
        0.1,
        "a:2: `next` needs #[inline(always)]",
    );
    let code = Code { language: Language::Rust, files: vec![("a".into(), "fn next() {}".into())] };
    let at = |usual| Findings { range: 1, has_fields: false, one_call_a_cell: 0.1, usual };
    crate::support::assert_says(&diagnose(&at(0.6), Some(&code)), "partly at vector speed");
    assert_eq!(diagnose(&at(6.0), Some(&code)), "The rule runs at vector speed.");
}
