use crate::catalog::Workbench;
use crate::worker::Options;

/// What every command is given: where the files are, and how to run a rule.
#[derive(Clone)]
pub struct Context {
    pub workbench: Workbench,
    pub options: Options,
}
