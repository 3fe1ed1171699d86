//! The `tercet` command.

mod bench;
mod compare;
mod info;
mod options;
mod render;
mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Draws scenes, models and atlases, with the same picture on OpenGL, Vulkan and the CPU
#[derive(Parser)]
#[command(name = "tercet", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    engine: options::EngineArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Draw files off screen, to PNG
    Render(render::Render),
    /// Draw a file on every backend and report the differences
    Compare(compare::Compare),
    /// Time a standard workload
    Bench(bench::Bench),
    /// Show each backend's device and limits, or why it is unavailable
    Info,
}

fn main() -> ExitCode {
    let Cli { command, engine } = Cli::parse();
    let outcome = match command {
        Command::Render(render) => render.run(&engine),
        Command::Compare(compare) => compare.run(&engine),
        Command::Bench(bench) => bench.run(&engine),
        Command::Info => info::run(&engine),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.print();
            ExitCode::FAILURE
        }
    }
}
