//! The core's enums and small values as Vulkan's.

use ash::vk;
use tercet_core::render_system::{BlendFactor, PixelFormat, RasterState, Rect, Stencil, Winding};
use tercet_core::{Cull, Depth, Filter, Sampler, Wrap};

/// The format of tables. Every device can load from it and copy to it.
pub(crate) const TABLE_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;

/// Every device can filter, blend, resolve and copy both.
pub(crate) fn color_format(format: PixelFormat) -> vk::Format {
    match format {
        PixelFormat::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        PixelFormat::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
    }
}

/// Every device can draw with 1 and with 4.
pub(crate) fn samples(count: u32) -> vk::SampleCountFlags {
    if count == 1 { vk::SampleCountFlags::TYPE_1 } else { vk::SampleCountFlags::TYPE_4 }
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

pub(crate) fn blend(state: RasterState) -> vk::PipelineColorBlendAttachmentState {
    if matches!(state.stencil, Stencil::Raise | Stencil::Lower) {
        return vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::empty());
    }
    let replace =
        vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let Some(factors) = state.blend.factors() else { return replace };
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

pub(crate) fn depth_stencil(
    RasterState { depth, stencil, .. }: RasterState,
) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let change = match stencil {
        Stencil::Off | Stencil::Inside => vk::StencilOp::KEEP,
        Stencil::Raise => vk::StencilOp::INCREMENT_AND_CLAMP,
        Stencil::Lower => vk::StencilOp::DECREMENT_AND_CLAMP,
    };
    let face = vk::StencilOpState::default()
        .compare_op(vk::CompareOp::EQUAL)
        .pass_op(change)
        .depth_fail_op(change)
        .compare_mask(0xff)
        .write_mask(0xff);
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(depth != Depth::Off)
        .depth_write_enable(depth == Depth::TestAndWrite)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL)
        .stencil_test_enable(stencil != Stencil::Off)
        .front(face)
        .back(face)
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

/// The farthest depth, inside no clip.
pub(crate) const CLEAR_DEPTH: vk::ClearDepthStencilValue =
    vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };

/// The first mip levels of an image, in all the aspects of its format.
pub(crate) fn levels(format: vk::Format, count: u32) -> vk::ImageSubresourceRange {
    use vk::ImageAspectFlags as Aspect;
    let aspects = match format {
        vk::Format::D32_SFLOAT | vk::Format::X8_D24_UNORM_PACK32 => Aspect::DEPTH,
        vk::Format::D32_SFLOAT_S8_UINT | vk::Format::D24_UNORM_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
        _ => Aspect::COLOR,
    };
    vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(count).layer_count(1)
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
