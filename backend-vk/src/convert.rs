//! The core's enums and small values as Vulkan's.

use ash::vk;
use tercet_core::render_system::{BlendFactor, Rect, TextureKind, Winding};
use tercet_core::{Blend, Cull, Depth, Filter, Sampler, Wrap};

/// The format of images and colour targets. Every device can filter, blend and copy it.
pub(crate) const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
/// The format of tables. Every device can load from it and copy to it.
pub(crate) const TABLE_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;

pub(crate) fn texture_usage(kind: TextureKind) -> vk::ImageUsageFlags {
    use vk::ImageUsageFlags as Usage;
    match kind {
        TextureKind::Image => Usage::SAMPLED | Usage::TRANSFER_DST,
        TextureKind::ColorTarget => {
            Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC | Usage::COLOR_ATTACHMENT
        }
        TextureKind::DepthTarget => Usage::DEPTH_STENCIL_ATTACHMENT,
    }
}

pub(crate) fn vertex_format(components: u32) -> vk::Format {
    match components {
        1 => vk::Format::R32_SFLOAT,
        2 => vk::Format::R32G32_SFLOAT,
        3 => vk::Format::R32G32B32_SFLOAT,
        _ => vk::Format::R32G32B32A32_SFLOAT,
    }
}

pub(crate) fn sampler(sampler: Sampler) -> vk::SamplerCreateInfo<'static> {
    let (mipmap_mode, max_lod) = match sampler.mipmaps {
        Some(Filter::Linear) => (vk::SamplerMipmapMode::LINEAR, vk::LOD_CLAMP_NONE),
        Some(Filter::Nearest) => (vk::SamplerMipmapMode::NEAREST, vk::LOD_CLAMP_NONE),
        // The clamped level of detail chooses the filter, so a limit of 0 would always magnify.
        // A quarter can still minify, and rounds to level 0.
        None => (vk::SamplerMipmapMode::NEAREST, 0.25),
    };
    vk::SamplerCreateInfo::default()
        .mag_filter(filter(sampler.magnify))
        .min_filter(filter(sampler.minify))
        .mipmap_mode(mipmap_mode)
        .max_lod(max_lod)
        .address_mode_u(address_mode(sampler.wrap[0]))
        .address_mode_v(address_mode(sampler.wrap[1]))
}

fn filter(filter: Filter) -> vk::Filter {
    match filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear => vk::Filter::LINEAR,
    }
}

fn address_mode(wrap: Wrap) -> vk::SamplerAddressMode {
    match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    }
}

pub(crate) fn blend(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let replace =
        vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let Some(factors) = blend.factors() else { return replace };
    replace
        .blend_enable(true)
        .color_blend_op(vk::BlendOp::ADD)
        .src_color_blend_factor(blend_factor(factors.color[0]))
        .dst_color_blend_factor(blend_factor(factors.color[1]))
        .alpha_blend_op(vk::BlendOp::ADD)
        .src_alpha_blend_factor(blend_factor(factors.alpha[0]))
        .dst_alpha_blend_factor(blend_factor(factors.alpha[1]))
}

fn blend_factor(factor: BlendFactor) -> vk::BlendFactor {
    match factor {
        BlendFactor::Zero => vk::BlendFactor::ZERO,
        BlendFactor::One => vk::BlendFactor::ONE,
        BlendFactor::OneMinusSourceAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        BlendFactor::OneMinusSource => vk::BlendFactor::ONE_MINUS_SRC_COLOR,
        BlendFactor::Destination => vk::BlendFactor::DST_COLOR,
    }
}

pub(crate) fn depth(depth: Depth) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(depth != Depth::Off)
        .depth_write_enable(depth == Depth::TestAndWrite)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL)
}

pub(crate) fn cull_mode(cull: Cull) -> vk::CullModeFlags {
    match cull {
        Cull::Back => vk::CullModeFlags::BACK,
        Cull::Front => vk::CullModeFlags::FRONT,
        Cull::None => vk::CullModeFlags::NONE,
    }
}

/// Vulkan too judges the winding as displayed, after the viewport's flip.
pub(crate) fn front_face(winding: Winding) -> vk::FrontFace {
    match winding {
        Winding::CounterClockwise => vk::FrontFace::COUNTER_CLOCKWISE,
        Winding::Clockwise => vk::FrontFace::CLOCKWISE,
    }
}

/// The height is negative so that y points up in clip space. Fragments still count rows from the top.
pub(crate) fn viewport(area: Rect) -> vk::Viewport {
    let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|pixels| pixels as f32);
    vk::Viewport { x, y: y + height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }
}

pub(crate) fn rect(area: Rect) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: area.x as i32, y: area.y as i32 },
        extent: vk::Extent2D { width: area.width, height: area.height },
    }
}

pub(crate) fn clear_color(rgba: [u8; 4]) -> vk::ClearColorValue {
    vk::ClearColorValue { float32: rgba.map(|byte| f32::from(byte) / 255.0) }
}

/// One mip level of a colour image.
pub(crate) fn level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}

/// An area of a colour image, tightly packed at `offset` in a buffer.
pub(crate) fn copy_region(offset: u64, mip_level: u32, area: Rect) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .buffer_offset(offset)
        .image_subresource(level(mip_level))
        .image_offset(vk::Offset3D { x: area.x as i32, y: area.y as i32, z: 0 })
        .image_extent(rect(area).extent.into())
}
