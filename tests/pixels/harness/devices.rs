//! The backends that are compiled in, and the ways to run each that must not change its picture.

use std::fmt;
use std::io::Write;

use tercet::render_system::DeviceError;
use tercet::{Backend, BackendOptions, Batching, Error, Root};

#[derive(Clone)]
pub struct Device {
    name: String,
    pub options: BackendOptions,
    /// Whether batching and culling are off.
    plain: bool,
}

impl Device {
    pub fn all() -> Vec<Self> {
        let options = |backend| BackendOptions { backend, validation: true, ..BackendOptions::default() };
        let devices = [
            #[cfg(feature = "soft")]
            ("soft", options(Backend::Soft)),
            #[cfg(feature = "gl")]
            ("gl", BackendOptions { gl_api: tercet::GlApi::Desktop, ..options(Backend::Gl) }),
            #[cfg(feature = "gl")]
            ("gles", BackendOptions { gl_api: tercet::GlApi::Es, gl_baseline: true, ..options(Backend::Gl) }),
            #[cfg(feature = "vk")]
            ("vk", options(Backend::Vk)),
        ];
        devices.map(|(name, options)| Self { name: name.into(), options, plain: false }).into()
    }

    /// Those whose drivers are there.
    pub fn present() -> impl Iterator<Item = Self> {
        Self::all().into_iter().filter(|device| device.run(|_| Ok(())).is_some())
    }

    /// With batching and culling off.
    pub fn plain(&self) -> Self {
        Self { name: format!("{self}-plain"), plain: true, ..self.clone() }
    }

    /// The same device, set up in other ways that must give the same bytes.
    pub fn variations(&self) -> impl Iterator<Item = Self> {
        let plain = std::iter::once(self.plain());
        #[cfg(feature = "soft")]
        let plain = plain.chain(self.thread_counts_and_instruction_sets());
        plain
    }

    #[cfg(feature = "soft")]
    fn thread_counts_and_instruction_sets(&self) -> impl Iterator<Item = Self> {
        let pairs = tercet::SimdCap::ALL.into_iter().zip([2, 5, 1].into_iter().cycle());
        pairs.filter(|_| self.options.backend == Backend::Soft).map(|((cap, name), threads)| Self {
            name: format!("soft-{name}-{threads}-threads"),
            options: BackendOptions { simd: Some(cap), threads: Some(threads), ..self.options },
            plain: false,
        })
    }

    /// Runs a script on a fresh root. `None` if the driver is missing.
    pub fn run<T>(&self, script: impl Fn(&mut Root) -> tercet::Result<T>) -> Option<T> {
        let mut root = match Root::new(self.options) {
            Ok(root) => root,
            Err(tercet_core::Error::Device(cause @ DeviceError::Unavailable { .. })) => {
                assert!(std::env::var_os("TERCET_REQUIRE_DRIVERS").is_none(), "{self}: {cause}");
                note_skipped(format_args!("on {self}: {cause}"));
                return None;
            }
            Err(error) => panic!("{self}: {error}"),
        };
        if self.plain {
            root.set_batching(Batching::Off);
            root.set_culling(false);
        }
        // A validation message about the last frame may arrive only when that frame is waited for.
        let outcome = script(&mut root).and_then(|value| root.finish().map(|()| value).map_err(Error::from));
        Some(outcome.unwrap_or_else(|error| panic!("{self}: {error}")))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The running test's path.
pub fn test_name() -> String {
    std::thread::current().name().unwrap_or("test").into()
}

/// Says that the running test left something out, past the capture of its output.
pub fn note_skipped(why: impl fmt::Display) {
    std::io::stderr().write_all(format!("skipped {} {why}\n", test_name()).as_bytes()).unwrap();
}
