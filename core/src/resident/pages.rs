//! Small sprite textures, packed into shared pages so that they do not break batches.

use etagere::{AllocId, AtlasAllocator, size2};

use super::{Form, Resident};
use crate::render_system::{TextureDesc, TextureId, TextureKind};
use crate::resource::{Shared, Watch};
use crate::support::FastMap;
use crate::{Alpha, Image, Rect, Result, Texture};

/// A texture with a longer side than this keeps a texture of its own.
const LARGEST_PACKED: u32 = 256;
/// The sides of the first pages, and then of all others. A small scene should not pay for a large page, and
/// powers of two keep texture coordinates exact.
const PAGE_SIDES: [u32; 3] = [512, 1024, 2048];

/// Where a sprite's texture is on the device.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub texture: TextureId,
    pub offset: [u32; 2],
}

#[derive(Default)]
pub(super) struct Pages {
    pages: Vec<Page>,
    /// By the texture's address.
    packed: FastMap<usize, (Placed, AllocId, Watch)>,
}

struct Page {
    texture: TextureId,
    allocator: AtlasAllocator,
    /// The device's texture lasts as long as this does.
    _alive: Shared<()>,
}

impl Pages {
    /// Frees the room of textures that no longer exist, and the pages that are then empty.
    pub fn sweep(&mut self) {
        for (_, (placed, room, _)) in self.packed.extract_if(|_, (.., watch)| watch.is_dropped()) {
            let pages = self.pages.iter_mut().filter(|page| page.texture == placed.texture);
            pages.for_each(|page| page.allocator.deallocate(room));
        }
        self.pages.retain(|page| !page.allocator.is_empty());
    }
}

impl Resident {
    /// Sprites clamp to their frames, so packed textures need no padding.
    pub fn sprite_texture(&mut self, texture: &Texture, mipmaps: bool) -> Result<Placed> {
        let is_small = |image: &&Image| !mipmaps && image.width().max(image.height()) <= LARGEST_PACKED;
        let Some(image) = texture.image().filter(is_small) else {
            return Ok(Placed {
                texture: self.texture(texture, Form::Sampled { premultiplied: true, mipmaps })?,
                offset: [0; 2],
            });
        };
        if let Some(&(placed, ..)) = self.pages.packed.get(&texture.0.address()) {
            return Ok(placed);
        }

        let size = size2(image.width() as i32, image.height() as i32);
        let (page, room) = loop {
            match self
                .pages
                .pages
                .iter_mut()
                .find_map(|page| page.allocator.allocate(size).map(|room| (page, room)))
            {
                Some(found) => break found,
                None => self.add_page()?,
            }
        };
        let area = Rect::new(
            room.rectangle.min.x as u32,
            room.rectangle.min.y as u32,
            image.width(),
            image.height(),
        );
        let written =
            self.system.write_texture(page.texture, 0, area, image.with_alpha(Alpha::Premultiplied).bytes());
        written.inspect_err(|_| page.allocator.deallocate(room.id))?;
        self.uploaded += image.bytes().len() as u64;
        let placed = Placed { texture: page.texture, offset: [area.x, area.y] };
        self.pages.packed.insert(texture.0.address(), (placed, room.id, texture.0.watch()));
        Ok(placed)
    }

    fn add_page(&mut self) -> Result<()> {
        let (side, alive) = (PAGE_SIDES[self.pages.pages.len().min(PAGE_SIDES.len() - 1)], Shared::new(()));
        let (texture, ()) = self.textures.get_or_create((alive.address(), Form::TARGET), |id| {
            let desc =
                TextureDesc { kind: TextureKind::Image, width: side, height: side, levels: 1, samples: 1 };
            self.system.create_texture(id, &desc)?;
            Ok(((), Some(alive.watch())))
        })?;
        let allocator = AtlasAllocator::new(size2(side as i32, side as i32));
        self.pages.pages.push(Page { texture, allocator, _alive: alive });
        Ok(())
    }
}
