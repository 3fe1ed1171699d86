// Tiles that melt into the haze.
struct Uniforms {
    light: vec4f,
    dark: vec4f,
    haze: vec4f,
}
var<uniform> uniforms: Uniforms;

// The integral of a square wave, whose differences give the wave's mean over a pixel.
fn zigzag(at: vec2f) -> vec2f {
    return abs(fract(at * 0.5) - 0.5);
}

fn fragment(input: Fragment) -> vec4f {
    let at = vec2f(input.position.x + input.position.z, input.position.x - input.position.z) * 0.6;
    let pixel = fwidth(at) + 0.004;
    let wave = 2.0 * (zigzag(at - 0.5 * pixel) - zigzag(at + 0.5 * pixel)) / pixel;
    let tile = mix(uniforms.light, uniforms.dark, 0.5 - 0.5 * wave.x * wave.y);
    let clearness = 1.0 / (1.0 + dot(at, at) * uniforms.haze.a);
    return vec4f(mix(uniforms.haze.rgb, tile.rgb, clearness * clearness), 1.0);
}
