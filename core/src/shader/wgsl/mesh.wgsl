struct TercetAttributes {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
#if VERTEX_COLORS
    @location(3) color: vec4f,
#endif
}

struct TercetVaryings {
    // Invariant, so that a later pass meets the depth of an earlier one exactly.
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) normal: vec3f,
    @location(2) position: vec3f,
#if VERTEX_COLORS
    @location(3) color: vec4f,
#else
    @location(3) @interpolate(flat, either) color: vec4f,
#endif
#if IDS
    @location(4) @interpolate(flat, either) id: u32,
#endif
}

/// The material's colour texture; white if it has none.
fn image(uv: vec2f) -> vec4f {
#if TEXTURED
    return textureSample(tercet_image_0, tercet_sampler, uv);
#else
    return vec4f(1.0);
#endif
}

/// The size of `image` in texels.
fn image_size() -> vec2f {
    return vec2f(textureDimensions(tercet_image_0));
}

fn tercet_placed(instance: TercetInstance) -> TercetNode {
#if PIECES
    if instance.kind != TERCET_NODE {
        let row = instance.index;
        return tercet_node_of_rows(
            tercet_piece_row(row),
            tercet_piece_row(row + 1u),
            tercet_piece_row(row + 2u),
            tercet_piece_row(row + 3u),
        );
    }
#endif
    return tercet_node(instance.index);
}

@vertex
fn tercet_vertex(@builtin(instance_index) index: u32, attributes: TercetAttributes) -> TercetVaryings {
    let node = tercet_placed(tercet_instance(index));
    let local = tercet_displaced(Vertex(attributes.position, attributes.normal, attributes.uv, tercet_view.time));
    let axes = node.axes;
    let position = axes * local.position + node.origin;

    // The cofactors are the inverse transpose times the determinant, of which only the sign matters.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let side = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    let normal = tercet_unit(cofactors * local.normal) * side;

#if VERTEX_COLORS
    let color = tercet_tinted(node.tint * attributes.color);
#else
    let color = tercet_tinted(node.tint);
#endif
    return TercetVaryings(
        tercet_view.world_to_clip * vec4f(position, 1.0),
        local.uv,
        normal,
        position,
        color,
#if IDS
        tercet_pass.first_id + index,
#endif
    );
}

@fragment
fn tercet_fragment(
    varyings: TercetVaryings,
#if BACK_FACES
    @builtin(front_facing) front: bool,
#endif
) -> @location(0) vec4f {
    var normal = tercet_unit(varyings.normal);
#if BACK_FACES
    normal *= select(-1.0, 1.0, front);
#endif
    let input = tercet_input(varyings.clip, varyings.uv, varyings.color, varyings.position, normal);
#if IDS
    return tercet_output(input, tercet_shade(input), varyings.id);
#else
    return tercet_output(input, tercet_shade(input), 0u);
#endif
}
