//! A number for the present contents of each resource. Ids are reused; these never are.

use tercet_core::render_system::{GeometryId, PipelineId, Rect, Slots, TextureId};

/// How many of a texture's writes are remembered.
const MOST_WRITES: usize = 64;

#[derive(Default)]
pub(super) struct Versions {
    latest: u64,
    /// The latest versions of each, oldest first, with the area in which each differs from the one before.
    textures: Slots<TextureId, Vec<(u64, Rect)>>,
    pub geometries: Slots<GeometryId, u64>,
    pub pipelines: Slots<PipelineId, u64>,
}

impl Versions {
    const EVERYWHERE: Rect = Rect::new(0, 0, u32::MAX, u32::MAX);

    pub fn next(&mut self) -> u64 {
        self.latest += 1;
        self.latest
    }

    /// Notes a change to an area of a texture or, given none, to all of it.
    pub fn change_texture(&mut self, id: TextureId, area: Option<Rect>) {
        let mut versions = self.textures.remove(id).unwrap_or_default();
        if area.is_none() || versions.len() == MOST_WRITES {
            versions.drain(..versions.len() - usize::from(area.is_some()));
        }
        versions.push((self.next(), area.unwrap_or(Self::EVERYWHERE)));
        self.textures.insert(id, versions);
    }

    pub fn texture(&self, id: TextureId) -> u64 {
        self.textures[id].last().map_or(0, |latest| latest.0)
    }

    /// The box around the texels in which a texture may differ from a version of any texture.
    pub fn written_since(&self, id: TextureId, version: u64) -> Rect {
        let versions = &self.textures[id];
        match versions.iter().rposition(|known| known.0 == version) {
            Some(index) => {
                versions[index + 1..].iter().fold(Rect::default(), |area, later| area.union(later.1))
            }
            None => Self::EVERYWHERE,
        }
    }
}
