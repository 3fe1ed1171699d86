// Fills a window's image with a picture. `ENCODES_SRGB`, which says whether the image does, is declared before this.

@group(2) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn tercet_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn tercet_fragment(corner: Corner) -> @location(0) vec4f {
    let texel = textureLoad(picture, vec2u(corner.uv * vec2f(textureDimensions(picture))), 0).rgb;
    // Unlike `saturate`, this makes black of what is not a number.
    var color = select(vec3f(0.0), min(texel, vec3f(1.0)), texel > vec3f(0.0));
    if ENCODES_SRGB {
        color = select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
    }
    return vec4f(color, 1.0);
}
