pub fn check_display() -> crate::world::Result<()> { Ok(()) }
pub fn run(_: crate::session::Session) -> crate::world::Result<()> { Ok(()) }
