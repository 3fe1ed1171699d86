// Bands of colour that flow like marbled ink. The same source draws the mesh and the sprites.
struct Uniforms {
    // How far the surface swells.
    swell: f32,
    // How much of the light it takes.
    shading: f32,
}
var<uniform> uniforms: Uniforms;

fn vertex(input: Vertex) -> Vertex {
    let phase = input.position.yzx * 9.0 + input.time * vec3f(1.1, 0.8, 1.4);
    let height = dot(sin(phase), vec3f(uniforms.swell));
    let slope = cos(phase).zxy * 9.0 * uniforms.swell;
    var output = input;
    output.position += input.normal * height;
    output.normal -= slope - input.normal * dot(slope, input.normal);
    return output;
}

fn fragment(input: Fragment) -> vec4f {
    var at = input.position * 1.3;
    at += 0.7 * sin(at.yzx * 1.3 + input.time * 0.5);
    at += 0.35 * sin(at.zxy * 2.3 - input.time * 0.4);
    let band = at.x + at.y;
    let hues = vec3f(0.68, 0.56, 0.68) + vec3f(0.42, 0.24, 0.27) * cos(band + vec3f(0.0, -1.9, 3.1));
    let ink = vec4f(hues + 0.3 * smoothstep(0.75, 1.0, sin(band * 5.0)), 1.0);

    let grazing = 1.0 - saturate(dot(input.normal, input.to_eye));
    let shaded = lit(input, ink) + vec4f(0.5, 0.6, 0.9, 0.0) * (grazing * grazing * grazing);
    return saturate(mix(ink, shaded, uniforms.shading)) * image(input.uv) * input.color;
}
