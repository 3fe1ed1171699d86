//! Read-backs. A picture is copied aside only if its target changes before the read ends.

use fearless_simd::Level;
use tercet_core::Workers;
use tercet_core::render_system::{DeviceResult, PixelFormat, ReadId, Slots, TextureId};

use super::{Encoding, Target};
use crate::memory::zeroed;

#[derive(Default)]
pub(crate) struct Reads {
    /// Those whose pictures are still in their targets.
    waiting: Vec<(ReadId, TextureId)>,
    saved: Slots<ReadId, DeviceResult<Vec<u8>>>,
}

impl Reads {
    pub fn start(&mut self, id: ReadId, texture: TextureId) {
        self.waiting.push((id, texture));
    }

    /// Must be called before a target is changed or destroyed.
    pub fn save(
        &mut self,
        level: Level,
        workers: &Workers,
        texture: TextureId,
        targets: &Slots<TextureId, Target>,
    ) {
        for (id, _) in self.waiting.extract_if(.., |read| read.1 == texture) {
            let target = &targets[texture];
            let mut pixels = zeroed(row_size(target) * target.desc.height as usize);
            if let Ok(pixels) = &mut pixels {
                read(level, workers, target, pixels);
            }
            self.saved.insert(id, pixels);
        }
    }

    pub fn finish(
        &mut self,
        level: Level,
        workers: &Workers,
        id: ReadId,
        pixels: Option<&mut [u8]>,
        targets: &Slots<TextureId, Target>,
    ) -> DeviceResult<()> {
        let waiting = self.waiting.extract_if(.., |read| read.0 == id).next();
        match (pixels, waiting, self.saved.remove(id)) {
            (Some(pixels), Some((_, texture)), _) => read(level, workers, &targets[texture], pixels),
            (Some(pixels), _, Some(saved)) => pixels.copy_from_slice(&saved?),
            _ => {}
        }
        Ok(())
    }
}

fn row_size(target: &Target) -> usize {
    target.desc.width as usize * target.format.read_size()
}

fn read(level: Level, workers: &Workers, target: &Target, pixels: &mut [u8]) {
    let encoding = match target.format {
        PixelFormat::Rgba8 => Encoding::Word(0),
        PixelFormat::Rgba16Float => Encoding::Floats,
    };
    target.export(level, workers, encoding, pixels, row_size(target));
}
