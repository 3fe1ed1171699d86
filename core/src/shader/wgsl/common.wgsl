// What every program shares. Lines between `#if NAME` and `#endif` belong to the variants with that feature.
// The blocks and rows here are mirrored in `layout.rs`.

/// What a shader's `vertex` function takes and returns, in the node's own space.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    time: f32,
}

/// What a shader's `fragment` function takes.
struct Fragment {
    uv: vec2f,
    /// Material colour × node tint × vertex colour; premultiplied where `image` is.
    color: vec4f,
    /// In world space.
    position: vec3f,
    /// In world space, of unit length, on the side that is seen.
    normal: vec3f,
    /// From the viewport's top left.
    pixel: vec2f,
    time: f32,
}

struct TercetView {
    world_to_clip: mat4x4f,
    world_to_pixels: mat4x4f,
    eye: vec4f,
    viewport: vec4f,
    pixels_to_clip: vec2f,
    time: f32,
}

struct TercetPass {
    color: vec4f,
    highlight: vec3f,
    shininess: f32,
    alpha_cutoff: f32,
}

@group(0) @binding(0) var<uniform> tercet_view: TercetView;
@group(0) @binding(2) var<uniform> tercet_pass: TercetPass;
@group(1) @binding(0) var tercet_instances: texture_2d<u32>;
@group(1) @binding(1) var tercet_places: texture_2d<u32>;
@group(1) @binding(2) var tercet_bases: texture_2d<u32>;
@group(2) @binding(0) var tercet_image_0: texture_2d<f32>;
@group(3) @binding(0) var tercet_sampler: sampler;

fn tercet_row(row: u32) -> vec2u {
    return vec2u(row & 2047u, row >> 11u);
}

struct TercetInstance {
    origin: vec3f,
    axes: mat3x3f,
    tint: vec4f,
    look: u32,
    slot: u32,
}

fn tercet_instance(index: u32) -> TercetInstance {
    let entries = textureLoad(tercet_instances, tercet_row(index >> 2u), 0);
    let pair = select(entries.xy, entries.zw, (index & 2u) != 0u);
    let entry = select(pair.x, pair.y, (index & 1u) != 0u);
    let node = entry & 0x0fffffffu;

    let place = textureLoad(tercet_places, tercet_row(node), 0);
    let x = textureLoad(tercet_bases, tercet_row(3u * node), 0);
    let y = textureLoad(tercet_bases, tercet_row(3u * node + 1u), 0);
    let z = textureLoad(tercet_bases, tercet_row(3u * node + 2u), 0);
    let axes = mat3x3f(bitcast<vec3f>(x.xyz), bitcast<vec3f>(y.xyz), bitcast<vec3f>(z.xyz));
    let tint = vec4f((vec4u(y.w) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) * (1.0 / 255.0);
    return TercetInstance(bitcast<vec3f>(place.xyz), axes, tint * tercet_pass.color, x.w, entry >> 28u);
}

fn tercet_displaced(original: Vertex) -> Vertex {
#if DISPLACED
    return vertex(original);
#else
    return original;
#endif
}

// Opaque and alpha-tested meshes keep their colour apart from alpha.
fn tercet_color(straight: vec4f) -> vec4f {
#if PREMULTIPLIED
    return vec4f(straight.rgb * straight.a, straight.a);
#else
    return straight;
#endif
}

// Towards the eye, not of unit length. An orthographic eye is a direction, with w = 0.
fn tercet_to_eye(position: vec3f) -> vec3f {
    return tercet_view.eye.xyz - position * tercet_view.eye.w;
}

// A zero vector stays zero, where `normalize` would give each device its own result.
fn tercet_unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(dot(direction, direction) + 1e-30);
}

fn tercet_shade(input: Fragment) -> vec4f {
#if DECLARATIONS
    let color = input.color;
#else
    let color = fragment(input);
#endif
#if ALPHA_TEST
    if color.a < tercet_pass.alpha_cutoff {
        discard;
    }
#endif
#if OPAQUE
    return vec4f(color.rgb, 1.0);
#else
    return color;
#endif
}
