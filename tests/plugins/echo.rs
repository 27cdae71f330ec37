//! Prints what it gets for its file parameter, as `echo.c` does. Every cell flips.

use rulelab_sdk::{Cell, Param, Rule, Shape, Values};

struct Echo;

impl Rule for Echo {
    const ID: &str = "echo";
    const TITLE: &str = "Echo";
    const PARAMS: &[Param] = &[Param::file("file", "txt")];

    fn new(values: &Values) -> Result<Self, String> {
        let (_, bytes) = values.file("file")?;
        let (_, text) = values.file_text("file")?;
        println!("{} bytes, text of {}: [{text}]", bytes.len(), text.len());
        Ok(Self)
    }

    fn shape(&self) -> Shape {
        Shape::new(2)
    }

    fn next(&self, cell: &Cell) -> u8 {
        1 - cell.state()
    }
}

rulelab_sdk::export!(Echo);
