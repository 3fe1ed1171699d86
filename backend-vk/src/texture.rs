//! Images, colour targets and depth targets.

use std::rc::Rc;

use ash::vk;
use tercet_core::render_system::{DeviceResult, TextureDesc, TextureKind};

use crate::barrier::{State, levels};
use crate::context::Context;
use crate::convert;
use crate::frames::{Frames, Resource};
use crate::memory::Image;

pub(crate) struct Texture {
    pub image: Image,
    pub desc: TextureDesc,
}

impl Texture {
    pub fn new(context: &Rc<Context>, desc: &TextureDesc) -> DeviceResult<Self> {
        let format = match desc.kind {
            TextureKind::Image | TextureKind::ColorTarget => convert::COLOR_FORMAT,
            TextureKind::DepthTarget => context.adapter.depth_format,
        };
        let extent = vk::Extent2D { width: desc.width, height: desc.height };
        let image = Image::new(context, format, convert::texture_usage(desc.kind), extent, desc.levels)?;
        Ok(Self { image, desc: *desc })
    }

    /// Brings a new texture to its resting state.
    pub fn initialize(&self, frames: &mut Frames) -> DeviceResult<()> {
        let (commands, image, all) = (frames.transfer()?, &self.image, levels(0, self.desc.levels));
        match self.desc.kind {
            TextureKind::Image => commands.transition(image, all, State::NEW, State::SAMPLED),
            TextureKind::ColorTarget => {
                let (state, nothing) = (State::COPY_DESTINATION, convert::clear_color([0; 4]));
                commands.transition(image, all, State::NEW, state);
                // SAFETY: the image is in that layout, and is kept until the batch has run.
                unsafe {
                    commands.device.cmd_clear_color_image(
                        commands.raw,
                        image.raw(),
                        state.layout,
                        &nothing,
                        &[all],
                    );
                }
                commands.transition(image, all, state, State::SAMPLED);
            }
            // Each render pass discards the depth that was there.
            TextureKind::DepthTarget => {}
        }
        Ok(())
    }

    /// Records a copy of this colour target to another of the same size.
    pub fn copy_to(&self, frames: &mut Frames, other: &Self) -> DeviceResult<()> {
        frames.submit_if_heavy()?;
        let commands = frames.transfer()?;
        let region = vk::ImageCopy::default()
            .src_subresource(convert::level(0))
            .dst_subresource(convert::level(0))
            .extent(vk::Extent3D { width: self.desc.width, height: self.desc.height, depth: 1 });
        let (source, destination) = (State::COPY_SOURCE, State::COPY_DESTINATION);
        commands.while_in(source, &self.image, 0, || {
            // SAFETY: the images differ, have this size and these layouts, and outlive the batch.
            commands.while_in(destination, &other.image, 0, || unsafe {
                let (from, to) = (self.image.raw(), other.image.raw());
                commands.device.cmd_copy_image(
                    commands.raw,
                    from,
                    source.layout,
                    to,
                    destination.layout,
                    &[region],
                );
            });
        });
        Ok(())
    }
}

impl Resource for Texture {
    fn bytes(&self) -> u64 {
        self.image.bytes()
    }
}
