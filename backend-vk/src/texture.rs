//! Images, colour targets and depth targets.

use std::rc::Rc;

use ash::vk;
use tercet_core::render_system::{DeviceResult, PixelFormat, TextureDesc, TextureKind};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::{Commands, Frames, Resource};
use crate::memory::Image;

pub(crate) struct Texture {
    /// Its picture, or its depth.
    pub image: Image,
    /// What is drawn to if it is a multisampled colour target. Each pass resolves its viewport to the picture.
    pub samples: Option<Image>,
    pub format: vk::Format,
    pub desc: TextureDesc,
}

impl Texture {
    pub fn new(context: &Rc<Context>, desc: &TextureDesc) -> DeviceResult<Self> {
        use vk::ImageUsageFlags as Usage;
        let format = match desc.kind {
            TextureKind::Image => convert::color_format(PixelFormat::Rgba8),
            TextureKind::ColorTarget(format) => convert::color_format(format),
            TextureKind::DepthTarget { stencil: false } => context.adapter.depth_format,
            TextureKind::DepthTarget { stencil: true } => context.adapter.depth_stencil_format,
        };
        let extent = vk::Extent2D { width: desc.width, height: desc.height };
        let image = |usage, samples| {
            Image::new(
                context,
                format,
                usage | Usage::TRANSFER_DST,
                extent,
                desc.levels,
                convert::samples(samples),
            )
        };
        let (image, samples) = match desc.kind {
            TextureKind::Image => (image(Usage::SAMPLED, 1)?, None),
            TextureKind::ColorTarget(_) => (
                image(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::COLOR_ATTACHMENT, 1)?,
                (desc.samples > 1).then(|| image(Usage::COLOR_ATTACHMENT, desc.samples)).transpose()?,
            ),
            TextureKind::DepthTarget { .. } => (image(Usage::DEPTH_STENCIL_ATTACHMENT, desc.samples)?, None),
        };
        Ok(Self { image, samples, format, desc: *desc })
    }

    pub fn extent(&self) -> vk::Extent2D {
        vk::Extent2D { width: self.desc.width, height: self.desc.height }
    }

    /// Brings a new texture to its resting state.
    pub fn initialize(&self, frames: &mut Frames) -> DeviceResult<()> {
        let (commands, image) = (frames.transfer()?, &self.image);
        match self.desc.kind {
            TextureKind::Image => commands.transition(image, image.whole, State::NEW, State::SAMPLED),
            TextureKind::ColorTarget(_) => clear(commands, image, State::SAMPLED),
            TextureKind::DepthTarget { .. } => clear(commands, image, State::DEPTH_ATTACHMENT),
        }
        if let Some(samples) = &self.samples {
            clear(commands, samples, State::COLOR_ATTACHMENT);
        }
        Ok(())
    }

    /// Records a copy of this colour target's picture to another of the same size and format.
    pub fn copy_to(&self, frames: &mut Frames, other: &Self) -> DeviceResult<()> {
        frames.submit_if_heavy()?;
        let commands = frames.transfer()?;
        let region = vk::ImageCopy::default()
            .src_subresource(convert::level(0))
            .dst_subresource(convert::level(0))
            .extent(self.extent().into());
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
        self.image.bytes() + self.samples.as_ref().map_or(0, Image::bytes)
    }
}

/// Makes a new image transparent black, or as far as can be, and leaves it in a state.
fn clear(commands: Commands, image: &Image, resting: State) {
    let (Commands { device, raw }, state, whole) = (commands, State::COPY_DESTINATION, image.whole);
    commands.transition(image, whole, State::NEW, state);
    // SAFETY: the image is in that layout, has these aspects, and is kept until the batch has run.
    unsafe {
        if whole.aspect_mask == vk::ImageAspectFlags::COLOR {
            device.cmd_clear_color_image(raw, image.raw(), state.layout, &Default::default(), &[whole]);
        } else {
            device.cmd_clear_depth_stencil_image(
                raw,
                image.raw(),
                state.layout,
                &convert::CLEAR_DEPTH,
                &[whole],
            );
        }
    }
    commands.transition(image, whole, state, resting);
}
