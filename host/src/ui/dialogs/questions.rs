//! The two questions that come before something of the user's is put away.

use crate::catalog::Editable;
use crate::session::{Command, DropAnswer, EditCommand, Session};
use crate::ui::widgets::{Answer, Buttons, counted, dialog};

/// Asks before a smaller world drops the cells that lie outside it.
pub fn drop_cells(context: &egui::Context, session: &mut Session) {
    let Some(count) = session.experiment().and_then(|shown| shown.cells_to_drop) else { return };
    let answer = dialog(context, "Drop cells?", |ui| {
        let cells = counted(count, "cell");
        ui.label(format!(
            "The new world has no room for {cells}. Undo can bring dropped cells back."
        ));
        Buttons { enter_confirms: false, ..Buttons::new("Drop them") }
    });
    if let Some(answer) = answer {
        let answer =
            if answer == Answer::Confirm { DropAnswer::DropCells } else { DropAnswer::KeepOldSize };
        session.send(EditCommand::AnswerDropQuestion(answer));
    }
}

/// Returns whether it is done.
pub fn restore(context: &egui::Context, file: &Editable, session: &mut Session) -> bool {
    let answer = dialog(context, "Restore the original?", |ui| {
        ui.label(format!(
            "The built-in {} comes back. Your version stays in the same folder, with .bak at the end of its name.",
            file.name
        ));
        Buttons::new("Restore")
    });
    if answer == Some(Answer::Confirm) {
        match file.set_aside() {
            Ok(()) => session.send(Command::Rescan),
            Err(problem) => session.report(problem),
        }
    }
    answer.is_some()
}
