//! A run and a sweep with no window. Unlike the live session, these wait for the worker.

pub mod run;
pub mod sweep;
