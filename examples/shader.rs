//! Your own shader: ripples that follow the cursor. The same WGSL runs on every backend.

use tercet::prelude::*;

const RIPPLES: &str = "
    struct Uniforms { center: vec2f }
    var<uniform> uniforms: Uniforms;

    fn fragment(input: Fragment) -> vec4f {
        let radius = distance(input.position.xy, uniforms.center);
        let wave = 0.5 + 0.5 * sin(0.12 * radius - 5.0 * input.time);
        let water = mix(vec3f(0.02, 0.1, 0.25), vec3f(0.4, 0.9, 1.0), wave * exp(-0.006 * radius));
        return vec4f(water, 1.0) * input.color;
    }";

fn main() -> tercet::Result<()> {
    let mut root = Root::new(Backend::Auto)?;
    let material = Material::new(Pass::shader(&Shader::new(RIPPLES)?).uniform("center", &[480.0, 270.0])?);
    root.scene.add(Sprite::solid(960.0, 540.0).anchor(0.0, 0.0).material(&material));

    let window = WindowOptions::new("A shader").viewport(Viewport::new().design(960.0, 540.0, Scaling::Fill));
    root.run(window, |frame| {
        if let (Some(view), Some(cursor)) = (frame.view(frame.target, 0)?, frame.input.cursor())
            && let Some(center) = view.to_world(cursor)
        {
            material.edit(|pass| pass.uniform("center", &center.to_array()))?;
        }
        Ok(())
    })
}
