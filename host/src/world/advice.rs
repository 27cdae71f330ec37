//! The remedies that messages give in the terms of the command line.
//!
//! A message may come from a worker as plain text. So that the window can find these parts in it,
//! and name its own buttons in their place, each is spelled only here.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    RaiseMemory,
    RaiseHangTimeout,
    UseAutoEngine,
    InstallCCompiler,
    CopyControls,
    ChooseRuleWithFields,
    /// The rule's id follows.
    OpenWithRule,
    OpenFileItself,
    /// The rule's name and a backtick follow.
    NameRuleFile,
}

impl Advice {
    pub const fn for_command_line(self) -> &'static str {
        match self {
            Self::RaiseMemory => "raise it with --memory",
            Self::RaiseHangTimeout => "raise --hang-timeout",
            Self::UseAutoEngine => "use --engine auto",
            Self::InstallCCompiler => {
                "install a C compiler (gcc, clang or Visual Studio's), or name yours in CC"
            }
            Self::CopyControls => "run `rulelab init`",
            Self::ChooseRuleWithFields => "choose one that has, as with --rule",
            Self::OpenWithRule => "open it with --rule",
            Self::OpenFileItself => "give it without `--rule`",
            Self::NameRuleFile => "write `--rule ",
        }
    }

    pub fn is_in(self, message: &str) -> bool {
        message.contains(self.for_command_line())
    }
}

impl Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.for_command_line())
    }
}
