@group(1) @binding(3) var tercet_looks: texture_2d<u32>;
#if MANY_IMAGES
@group(2) @binding(1) var tercet_image_1: texture_2d<f32>;
@group(2) @binding(2) var tercet_image_2: texture_2d<f32>;
@group(2) @binding(3) var tercet_image_3: texture_2d<f32>;
@group(2) @binding(4) var tercet_image_4: texture_2d<f32>;
@group(2) @binding(5) var tercet_image_5: texture_2d<f32>;
@group(2) @binding(6) var tercet_image_6: texture_2d<f32>;
@group(2) @binding(7) var tercet_image_7: texture_2d<f32>;
#endif

const TERCET_ROTATED = 1u;
const TERCET_NEAREST = 2u;
const TERCET_ADDITIVE = 4u;

struct TercetVaryings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) position: vec3f,
    @location(2) @interpolate(flat, either) normal: vec3f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) area: vec4f,
    // The look's flags, and the texture slot above them.
    @location(5) @interpolate(flat, either) flags: u32,
}

// The sprite being drawn, for `image` to read.
struct TercetSprite {
    area: vec4f,
    flags: u32,
    // Half a subpixel right and down, in uv.
    lean: vec2f,
    level: f32,
}

var<private> tercet_sprite: TercetSprite;

// From the upright frame to its area in the texture, both from 0 to 1.
fn tercet_stored(uv: vec2f) -> vec2f {
    return select(uv, vec2f(1.0 - uv.y, uv.x), (tercet_sprite.flags & TERCET_ROTATED) != 0u);
}

fn tercet_fetch(sheet: texture_2d<f32>, texel: vec2f) -> vec4f {
    let area = tercet_sprite.area;
    if (tercet_sprite.flags & TERCET_NEAREST) != 0u {
        return textureLoad(sheet, vec2i(area.xy + clamp(floor(texel), vec2f(0.0), area.zw - 1.0)), 0);
    }
#if MIPMAPS
    let margin = min(vec2f(0.5 * exp2(ceil(tercet_sprite.level))), 0.5 * area.zw);
#else
    let margin = vec2f(0.5);
#endif
    let uv = (area.xy + clamp(texel, margin, area.zw - margin)) / vec2f(textureDimensions(sheet));
    return textureSampleLevel(sheet, tercet_sampler, uv, tercet_sprite.level);
}

/// The sprite's frame, upright, from (0, 0) at its top left to (1, 1), and clamped to its edges.
fn image(uv: vec2f) -> vec4f {
    // A nearest sample on the border of two texels takes the one to the right, or below, as displayed.
    let lean = select(vec2f(0.0), tercet_sprite.lean, (tercet_sprite.flags & TERCET_NEAREST) != 0u);
    let texel = tercet_stored(uv + lean) * tercet_sprite.area.zw;
#if MANY_IMAGES
    switch tercet_sprite.flags >> 8u {
        case 1u: { return tercet_fetch(tercet_image_1, texel); }
        case 2u: { return tercet_fetch(tercet_image_2, texel); }
        case 3u: { return tercet_fetch(tercet_image_3, texel); }
        case 4u: { return tercet_fetch(tercet_image_4, texel); }
        case 5u: { return tercet_fetch(tercet_image_5, texel); }
        case 6u: { return tercet_fetch(tercet_image_6, texel); }
        case 7u: { return tercet_fetch(tercet_image_7, texel); }
        default: {}
    }
#endif
    return tercet_fetch(tercet_image_0, texel);
}

/// The size of `image` in texels.
fn image_size() -> vec2f {
    return select(tercet_sprite.area.zw, tercet_sprite.area.wz, (tercet_sprite.flags & TERCET_ROTATED) != 0u);
}

// APIs leave open who gets a pixel whose centre is exactly on an edge. So corners are put on the subpixel
// grid here, and one that lands on a centre moves one step left or up: top and left edges then cover it.
fn tercet_snapped(pixels: vec2f) -> vec2f {
    let steps = floor(pixels * 256.0 + 0.5);
    let on_center = fract(steps * (1.0 / 256.0)) == vec2f(0.5);
    return (steps - select(vec2f(0.0), vec2f(1.0), on_center)) * (1.0 / 256.0);
}

@vertex
fn tercet_vertex(@builtin(vertex_index) index: u32) -> TercetVaryings {
    let sprite = index / 6u;
    let instance = tercet_instance(sprite);
    let quad = bitcast<vec4f>(textureLoad(tercet_looks, tercet_row(3u * instance.look), 0));
    let area = bitcast<vec4f>(textureLoad(tercet_looks, tercet_row(3u * instance.look + 1u), 0));
    let flags = textureLoad(tercet_looks, tercet_row(3u * instance.look + 2u), 0).x;

    // One bit for each of the six corners says whether it is at the far end of u, and of v.
    let far = ((vec2u(0x26u, 0x32u) >> vec2u(index - 6u * sprite)) & vec2u(1u)) != vec2u(0u);
    let corner = vec3f(select(quad.xy, quad.zw, far), 0.0);
    let local = tercet_displaced(Vertex(corner, vec3f(0.0, 0.0, 1.0), vec2f(far), tercet_view.time));
    let position = instance.axes * local.position + instance.origin;

    let projected = tercet_view.world_to_pixels * vec4f(position, 1.0);
    let w = projected.w;
    let in_reach = all(abs(projected.xy) < vec2f(32768.0 * w));
    let pixels = select(projected.xy, tercet_snapped(projected.xy / w) * w, in_reach);
    let clip = vec4f(pixels * tercet_view.pixels_to_clip + vec2f(-w, w), projected.z, w);

    let across = tercet_unit(cross(instance.axes[0], instance.axes[1]));
    let normal = select(across, -across, dot(across, tercet_to_eye(instance.origin)) < 0.0);
    let color = tercet_color(instance.tint);
    return TercetVaryings(clip, local.uv, position, normal, color, area, flags | (instance.slot << 8u));
}

@fragment
fn tercet_fragment(varyings: TercetVaryings) -> @location(0) vec4f {
    let right = dpdx(varyings.uv);
    let down = dpdy(varyings.uv);
    tercet_sprite = TercetSprite(varyings.area, varyings.flags, (right + down) * (1.0 / 512.0), 0.0);
#if MIPMAPS
    let size = image_size();
    let stretch = max(dot(right * size, right * size), dot(down * size, down * size));
    tercet_sprite.level = 0.5 * log2(max(stretch, 1.0));
#endif

    let pixel = varyings.clip.xy - tercet_view.viewport.xy;
    let color = tercet_shade(
        Fragment(varyings.uv, varyings.color, varyings.position, varyings.normal, pixel, tercet_view.time),
    );
    // With premultiplied colour, adding is alpha blending with no alpha, so the two share a draw.
    return vec4f(color.rgb, select(color.a, 0.0, (varyings.flags & TERCET_ADDITIVE) != 0u));
}
