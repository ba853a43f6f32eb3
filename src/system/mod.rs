//! The lowest layer has what any program needs: errors, files, processes, interruption, progress and text.

#[cfg(test)]
pub mod damaged_input;
pub mod errors;
pub mod files;
pub mod interrupt;
pub mod process;
pub mod progress;
pub mod secrets;
pub mod shell;
pub mod table;
pub mod text;
pub mod threads;
