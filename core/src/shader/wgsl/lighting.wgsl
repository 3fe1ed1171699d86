struct TercetLight {
    position: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    cone_scale: f32,
    // Against the way that the light shines.
    back: vec3f,
    cone_offset: f32,
}

// The directional lights come first.
struct TercetLights {
    ambient: vec4f,
    directional: u32,
    total: u32,
    list: array<TercetLight, 256>,
}

@group(0) @binding(1) var<uniform> tercet_lights: TercetLights;

// The diffuse and highlight strengths of a light that lies in the direction `to_light`.
fn tercet_reflected(normal: vec3f, to_eye: vec3f, to_light: vec3f) -> vec2f {
    let facing = max(dot(normal, to_light), 0.0);
#if HIGHLIGHT
    let aligned = max(dot(normal, tercet_unit(to_light + to_eye)), 1e-6);
    return vec2f(facing, select(0.0, pow(aligned, tercet_pass.shininess), facing > 0.0));
#else
    return vec2f(facing, 0.0);
#endif
}

/// `color` under the scene's lights, at the fragment's position and normal.
fn lit(input: Fragment, color: vec4f) -> vec4f {
    var diffuse = tercet_lights.ambient.rgb;
    var highlight = vec3f(0.0);
    for (var i = 0u; i < tercet_lights.directional; i++) {
        let light = tercet_lights.list[i];
        let strength = tercet_reflected(input.normal, input.to_eye, light.back);
        diffuse += light.color * strength.x;
        highlight += light.color * strength.y;
    }
#if LOCAL_LIGHTS
    for (var i = tercet_lights.directional; i < tercet_lights.total; i++) {
        let light = tercet_lights.list[i];
        let offset = light.position - input.position;
        let to_light = tercet_unit(offset);
        let reach = dot(offset, offset) * light.inverse_range_squared;
        let cone = saturate(dot(to_light, light.back) * light.cone_scale + light.cone_offset);
        let strength = tercet_reflected(input.normal, input.to_eye, to_light) * (saturate(1.0 - reach * reach) * cone * cone);
        diffuse += light.color * strength.x;
        highlight += light.color * strength.y;
    }
#endif
    var rgb = color.rgb * diffuse;
#if HIGHLIGHT
    rgb += tercet_color(vec4f(highlight * tercet_pass.highlight, color.a)).rgb;
#endif
#if HIGH_RANGE
#else
#if PREMULTIPLIED
    // A surface is at most white before its alpha thins it.
    rgb = min(rgb, vec3f(color.a));
#endif
#endif
    return vec4f(rgb, color.a);
}
