//! Gives each case a process and an X server of its own, since winit opens one display for each process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tercet::prelude::*;

/// Set in the process that runs a case.
const INSIDE: &str = "TERCET_WINDOW_CASE";

pub enum Display {
    None,
    /// An Xvfb whose windows have this scale factor.
    Scaled(u32),
}

/// Runs the current test again in a new process, and there calls `case`.
pub fn isolated(display: Display, case: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        // The size is refused as soon as the display is open, so this makes no window.
        let probe = || Root::new(Backend::Soft)?.run(WindowOptions::new("").size(0, 0), |_| Ok(()));
        return match matches!(display, Display::Scaled(_)).then(probe) {
            Some(Err(cause @ tercet::Error::NoDisplay(_))) => skip(cause),
            _ => case(),
        };
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]).env(INSIDE, "1");
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(variable);
    }
    let _server = match display {
        Display::None => None,
        Display::Scaled(scale) => match Xvfb::start() {
            Ok((server, name)) => {
                command.env("DISPLAY", name).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
                Some(server)
            }
            Err(error) => return skip(format!("Xvfb does not start: {error}")),
        },
    };
    let output = command.output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && report.contains(" 1 passed"), "{}\n{errors}", output.status);
    for note in errors.split_inclusive('\n').filter(|line| line.starts_with("skipped")) {
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
}

pub fn skip(cause: impl std::fmt::Display) {
    assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{cause}");
    let note = format!("skipped {}: {cause}\n", std::thread::current().name().unwrap());
    std::io::stderr().write_all(note.as_bytes()).unwrap();
}

struct Xvfb(Child);

impl Xvfb {
    /// Returns once it takes connections, with the name of its display.
    fn start() -> std::io::Result<(Self, String)> {
        let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1024x768x24"];
        let mut server =
            Self(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        Ok((server, format!(":{}", number.ok_or(std::io::ErrorKind::UnexpectedEof)??)))
    }
}

impl Drop for Xvfb {
    /// Asked rather than killed, it removes its socket.
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
        self.0.wait().unwrap();
    }
}
