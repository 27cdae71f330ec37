//! Puts a message in the window's terms: it names menus and buttons, where the command line has flags.

use crate::world::{Advice, Problem};

const WORDS: [(Advice, &str); 9] = [
    (Advice::RaiseMemory, "raise it in Limits"),
    (Advice::RaiseHangTimeout, "give it more time in Limits"),
    (Advice::UseAutoEngine, "choose the automatic engine in Limits"),
    (Advice::InstallCCompiler, "install a C compiler (gcc, clang or Visual Studio's)"),
    (Advice::CopyControls, "choose Edit controls in the Rule menu"),
    (Advice::ChooseRuleWithFields, "first switch to a rule that has them"),
    (Advice::OpenWithRule, "use the Rule menu to switch to"),
    (Advice::OpenFileItself, "choose Open in the File menu"),
    (Advice::NameRuleFile, "write `"),
];

pub fn in_window_words(message: &str) -> String {
    let mut message = message.to_owned();
    for (advice, words) in WORDS {
        message = message.replace(advice.for_command_line(), words);
    }
    message
}

/// The whole message, with its place unless that is a flag.
pub fn text_of(problem: &Problem) -> String {
    let is_at_flag = problem.location.as_ref().is_some_and(|place| place.file.starts_with("--"));
    in_window_words(&if is_at_flag { problem.cause.clone() } else { problem.to_string() })
}

/// Whether the dialog of limits has the remedy.
pub fn calls_for_limits(problem: &Problem) -> bool {
    let in_limits = [Advice::RaiseMemory, Advice::RaiseHangTimeout, Advice::UseAutoEngine];
    in_limits.iter().any(|advice| advice.is_in(&problem.cause))
}
