//! Joins neighbours in the render queue into batches, each of which becomes one draw call.

mod encode;

use std::ops::Range;

pub(crate) use encode::Encoder;

use crate::queue::{Item, RenderQueue};
use crate::render_system::TEXTURE_SLOTS;
use crate::scene::Drawable;
use crate::shader::layout::{Instance, SPRITE_IMAGES};
use crate::{Blend, Scene, Sprite};

/// How hard the engine tries to share draw calls. It never changes the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Batching {
    /// As few draws as it can find.
    #[default]
    Auto,
    /// cocos2d-x's rule: only neighbours in draw order with the same program, texture and blend share a draw.
    Consecutive,
    /// One draw for each pass of each node.
    Off,
}

pub(crate) struct Batch {
    pub state: u32,
    /// Whether its meshes' transforms mirror.
    pub mirrored: bool,
    pub instances: Range<u32>,
    /// Its part of [`Batcher::images`].
    pub images: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Batcher {
    pub mode: Batching,
    pub batches: Vec<Batch>,
    /// For each texture slot of each batch, a drawable whose sprite has that texture.
    pub images: Vec<u32>,
    /// For each drawable, the last batch that a sprite of it joined.
    joined: Vec<Joined>,
    /// Numbers the open batch, across frames.
    serial: u64,
}

#[derive(Clone, Copy, Default)]
struct Joined {
    serial: u64,
    slot: u32,
}

impl Batcher {
    /// Batches a queue, and appends its instances to the frame's list.
    pub fn run(&mut self, scene: &Scene, queue: &RenderQueue, instances: &mut Vec<Instance>) {
        self.batches.clear();
        self.images.clear();
        self.serial += 1;
        self.joined.resize(self.joined.len().max(scene.drawables.entries.id_limit()), Joined::default());
        instances.reserve(queue.items.len());
        let mut start = 0;
        for stretch in &queue.stretches {
            for &item in &queue.items[start..stretch.end] {
                // Most sprites are like one that is already in the open batch.
                let joined = self.joined[item.drawable as usize];
                if joined.serial == self.serial {
                    instances.push(Instance::new(item.node, joined.slot));
                    continue;
                }
                let states = &scene.drawables.traits(item.drawable).states;
                for &state in stretch.pass.map_or(&states[..], |pass| &states[pass..=pass]) {
                    let slot = self.place(scene, item, state, instances.len() as u32);
                    instances.push(Instance::new(item.node, slot));
                }
            }
            start = stretch.end;
        }
        let mut end = instances.len() as u32;
        for batch in self.batches.iter_mut().rev() {
            batch.instances.end = std::mem::replace(&mut end, batch.instances.start);
        }
    }

    /// Leaves open a batch that takes one pass of an item, and returns the item's texture slot there.
    fn place(&mut self, scene: &Scene, item: Item, state: u32, instance: u32) -> u32 {
        let (drawable, traits) = scene.drawables.entries.get(item.drawable);
        let mirrored = matches!(drawable, Drawable::Model(_)) && scene.is_mirrored(item.node);
        let fits =
            |batch: &&Batch| self.mode != Batching::Off && (batch.state, batch.mirrored) == (state, mirrored);
        let slot = self.batches.last().filter(fits).and_then(|batch| match drawable {
            Drawable::Model(_) => Some(0),
            Drawable::Sprite(sprite) => self.slot_for(scene, batch, sprite),
        });
        if slot.is_none() {
            let images = self.images.len()..self.images.len();
            self.batches.push(Batch { state, mirrored, instances: instance..instance, images });
            self.serial += 1;
        }
        let slot = slot.unwrap_or(0);
        if let (Drawable::Sprite(_), Some(batch)) = (drawable, self.batches.last_mut()) {
            if slot == batch.images.len() {
                self.images.push(item.drawable);
                batch.images.end += 1;
            }
            if traits.states.len() == 1 && self.mode != Batching::Off {
                self.joined[item.drawable as usize] = Joined { serial: self.serial, slot: slot as u32 };
            }
        }
        slot as u32
    }

    /// The slot of the batch that has the sprite's texture, or else its next free one.
    fn slot_for(&self, scene: &Scene, batch: &Batch, sprite: &Sprite) -> Option<usize> {
        let mut present = self.images[batch.images.clone()].iter().map(|&id| scene.drawables.sprite(id));
        let same_texture = |other: &Sprite| other.frame.texture == sprite.frame.texture;
        if self.mode == Batching::Consecutive {
            let adds = |sprite: &Sprite| sprite.blend == Some(Blend::Add);
            return present.position(|other| same_texture(other) && adds(other) == adds(sprite));
        }
        let has_room = || {
            let own_textures = scene.drawables.states.get(batch.state).0.pass.maps.len();
            batch.images.len() < SPRITE_IMAGES && SPRITE_IMAGES + own_textures <= TEXTURE_SLOTS
        };
        present.position(same_texture).or_else(|| has_room().then_some(batch.images.len()))
    }
}
