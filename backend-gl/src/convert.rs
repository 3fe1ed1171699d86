//! The core's enums as OpenGL's.

use tercet_core::render_system::{
    BlendFactor, DeviceError, DeviceResult, PixelFormat, Rect, Stencil, Winding,
};
use tercet_core::{Cull, Filter, Sampler, Wrap};

/// How texels are stored on the device, and how they are passed to and from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub internal: u32,
    pub channels: u32,
    pub scalar: u32,
    /// The size of a texel as it is passed.
    pub bytes: usize,
}

impl Format {
    pub const BYTES: Self =
        Self { internal: glow::RGBA8, channels: glow::RGBA, scalar: glow::UNSIGNED_BYTE, bytes: 4 };
    pub const HALF_FLOATS: Self =
        Self { internal: glow::RGBA16F, channels: glow::RGBA, scalar: glow::FLOAT, bytes: 16 };
    pub const TABLE: Self = Self {
        internal: glow::RGBA32UI,
        channels: glow::RGBA_INTEGER,
        scalar: glow::UNSIGNED_INT,
        bytes: 16,
    };

    /// Keeps the driver inside a buffer of `bytes` that is about to be read or filled as the texels of `area`.
    pub fn check_length(self, Rect { width, height, .. }: Rect, bytes: usize) -> DeviceResult<()> {
        if u128::from(width) * u128::from(height) * self.bytes as u128 != bytes as u128 {
            return Err(DeviceError::Driver(format!("{bytes} bytes are not {width}×{height} texels")));
        }
        Ok(())
    }
}

pub fn format(format: PixelFormat) -> Format {
    match format {
        PixelFormat::Rgba8 => Format::BYTES,
        PixelFormat::Rgba16Float => Format::HALF_FLOATS,
    }
}

/// The left, top, width and height.
pub fn rect(area: Rect) -> [i32; 4] {
    [area.x, area.y, area.width, area.height].map(|pixels| pixels as i32)
}

/// The parameters of a sampler object, each with its value.
pub fn sampler_parameters(sampler: Sampler) -> [(u32, u32); 4] {
    [
        (glow::TEXTURE_MAG_FILTER, filter(sampler.magnify, None)),
        (glow::TEXTURE_MIN_FILTER, filter(sampler.minify, sampler.mipmaps)),
        (glow::TEXTURE_WRAP_S, wrap(sampler.wrap[0])),
        (glow::TEXTURE_WRAP_T, wrap(sampler.wrap[1])),
    ]
}

fn filter(texels: Filter, levels: Option<Filter>) -> u32 {
    match (texels, levels) {
        (Filter::Nearest, None) => glow::NEAREST,
        (Filter::Linear, None) => glow::LINEAR,
        (Filter::Nearest, Some(Filter::Nearest)) => glow::NEAREST_MIPMAP_NEAREST,
        (Filter::Linear, Some(Filter::Nearest)) => glow::LINEAR_MIPMAP_NEAREST,
        (Filter::Nearest, Some(Filter::Linear)) => glow::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Some(Filter::Linear)) => glow::LINEAR_MIPMAP_LINEAR,
    }
}

fn wrap(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Repeat => glow::REPEAT,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
    }
}

pub fn blend_factor(factor: BlendFactor) -> u32 {
    match factor {
        BlendFactor::Zero => glow::ZERO,
        BlendFactor::One => glow::ONE,
        BlendFactor::OneMinusSourceAlpha => glow::ONE_MINUS_SRC_ALPHA,
        BlendFactor::OneMinusSource => glow::ONE_MINUS_SRC_COLOR,
        BlendFactor::Destination => glow::DST_COLOR,
    }
}

/// What becomes of a count that equals the level.
pub fn stencil_operation(stencil: Stencil) -> u32 {
    match stencil {
        Stencil::Off | Stencil::Inside => glow::KEEP,
        Stencil::Raise => glow::INCR,
        Stencil::Lower => glow::DECR,
    }
}

pub fn culled_face(cull: Cull) -> Option<u32> {
    match cull {
        Cull::Back => Some(glow::BACK),
        Cull::Front => Some(glow::FRONT),
        Cull::None => None,
    }
}

/// Reversed, because OpenGL takes row 0 for the bottom and so sees the picture in a mirror.
pub fn front_face(front: Winding) -> u32 {
    match front {
        Winding::CounterClockwise => glow::CW,
        Winding::Clockwise => glow::CCW,
    }
}

pub fn error_name(flag: u32) -> String {
    match flag {
        glow::INVALID_ENUM => "GL_INVALID_ENUM".into(),
        glow::INVALID_VALUE => "GL_INVALID_VALUE".into(),
        glow::INVALID_OPERATION => "GL_INVALID_OPERATION".into(),
        glow::INVALID_FRAMEBUFFER_OPERATION => "GL_INVALID_FRAMEBUFFER_OPERATION".into(),
        _ => format!("OpenGL error {flag:#06x}"),
    }
}
