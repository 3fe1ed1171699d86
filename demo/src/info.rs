//! `tercet info`: what each backend finds on this machine.

use tercet::Backend;
use tercet::render_system::Caps;

use crate::options::EngineArgs;
use crate::report::{Outcome, print_line};

pub fn run(engine: &EngineArgs) -> Outcome {
    for backend in Backend::ALL.into_iter().chain([Backend::Auto]) {
        let description = match engine.start_on(Some(backend)).as_ref().map(|root| root.caps()) {
            Ok(caps) if backend == Backend::Auto => format!("chooses {}", caps.backend),
            Ok(Caps { device, hardware, max_texture_size, max_table_rows, .. }) => format!(
                "{device}\n      {}; textures up to {max_texture_size} pixels a side; up to {} nodes in a scene",
                if *hardware { "a GPU" } else { "draws on the CPU" },
                max_table_rows / 3,
            ),
            Err(error) => error.to_string(),
        };
        print_line(format_args!("{backend:5} {description}"))?;
    }
    Ok(())
}
