//! What the command prints, and how it fails.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

/// Whether a command did its job.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why it did not.
pub enum Failure {
    Message(String),
    /// The messages have been printed already.
    Reported,
}

impl Failure {
    /// A failure while drawing a file, whose cause does not name that file.
    pub fn drawing(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", path.to_string_lossy().escape_debug()))
    }

    pub fn print(&self) {
        if let Self::Message(message) = self {
            // With standard error closed there is no one left to tell.
            let _ = writeln!(std::io::stderr(), "error: {message}");
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Message(error.to_string())
    }
}

/// Unlike `println!`, it does not panic when the reader has gone.
pub fn print_line(line: impl Display) -> Outcome {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// JSON escapes only the first 32 control characters, and a terminal obeys some later ones too.
pub fn print_json(value: &serde_json::Value) -> Outcome {
    let mut line = String::new();
    for character in value.to_string().chars() {
        match character {
            '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                line += &format!("\\u{:04x}", u32::from(character));
            }
            _ => line.push(character),
        }
    }
    print_line(line)
}
