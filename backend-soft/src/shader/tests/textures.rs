use tercet_core::Wrap;

use super::*;

/// Quads whose steps to the right and down, in texels of the 32×16 texture, are both `stretch` long at most.
fn quads(stretch: impl Fn(usize) -> f32) -> Vec<[f32; 2]> {
    let quad = |(number, &[u, v]): (usize, &[f32; 2])| {
        let (u, v, long) = ((u * 64.0).round() / 64.0, (v * 64.0).round() / 64.0, stretch(number));
        let (right, down) = if number % 2 == 0 { (long, 0.25 * long) } else { (0.5 * long, long) };
        [[u, v], [u + right / 32.0, v], [u, v + down / 16.0], [u + right / 32.0, v + down / 16.0]]
    };
    scattered(-1.0, 2.0)[..16].iter().enumerate().flat_map(quad).collect()
}

#[track_caller]
fn check_read(
    read: &str,
    points: &[[f32; 2]],
    steps: f64,
    expected: impl Fn(&Reference, usize, [f32; 2]) -> [f64; 4],
) {
    let source = format!(
        "var t: texture_2d<f32>; var s: sampler;
        fn read(t: texture_2d<f32>, uv: vec2f) -> vec4f {{ return {read}; }}
        fn fragment(input: Fragment) -> vec4f {{ return read(t, input.uv); }}"
    );
    let (outputs, reference) =
        (Draw::new().shade(&build(&source, Variant::default()), points), Reference::new(32, 16));
    for (lane, &uv) in points.iter().enumerate() {
        for (output, expected) in outputs.iter().zip(expected(&reference, lane / 4, uv)) {
            assert!((f64::from(output[lane]) - expected).abs() <= steps / 255.0, "{read} in lane {lane}");
        }
    }
}

#[test]
fn each_way_of_sampling_finds_its_level() {
    let detail = |quad: usize| (quad % 8) as f32 - 2.0;
    let (points, sampler) = (quads(|quad| detail(quad).exp2()), Sampler::TRILINEAR);
    let check = |read: &str, detail: &dyn Fn(usize, [f32; 2]) -> f32, offset| {
        check_read(read, &points, 1.0, |texture, quad, uv| {
            texture.sample(sampler, uv, detail(quad, uv), offset)
        });
    };
    check("textureSample(t, s, uv)", &|quad, _| detail(quad), [0, 0]);
    check("textureSample(t, s, uv, vec2i(-3, 7))", &|quad, _| detail(quad), [-3, 7]);
    check("textureSampleBias(t, s, uv, 0.75)", &|quad, _| detail(quad) + 0.75, [0, 0]);
    check("textureSampleLevel(t, s, uv, uv.x * 2.0, vec2i(1, 0))", &|_, uv| uv[0] * 2.0, [1, 0]);
    check(
        "textureSampleGrad(t, s, uv, vec2f(0.0, 0.125), vec2f(0.125, 0.125))",
        &|_, _| 20_f32.log2() / 2.0,
        [0, 0],
    );
    check_read("textureSampleBaseClampToEdge(t, s, uv)", &points, 1.0, |texture, _, uv| {
        texture.sample(Sampler::LINEAR.wrapping(Wrap::Clamp), uv, 0.0, [0, 0])
    });
}

#[test]
fn levels_between_powers_of_two_are_blended() {
    let stretch = |quad: usize| 1.0 + quad as f32 * 0.375;
    // Beside the step that the corners' weights may cost, the level is found to within 1/256, and is rounded.
    check_read("textureSample(t, s, uv)", &quads(stretch), 3.0, |texture, quad, uv| {
        texture.sample(Sampler::TRILINEAR, uv, stretch(quad).log2(), [0, 0])
    });
}

#[test]
fn loads_and_sizes_clamp_their_arguments() {
    check_read("textureLoad(t, vec2i(uv * 5.0), i32(uv.y))", &whole(), 1e-4, |texture, _, uv| {
        texture.texel(uv[1].clamp(0.0, 5.0) as u32, uv.map(|at| at as i64 * 5), [Wrap::Clamp; 2])
    });
    check_read(
        "vec4f(vec4u(textureDimensions(t), textureDimensions(t, i32(uv.x))))",
        &whole(),
        0.0,
        |_, _, uv| {
            let level = uv[0].clamp(0.0, 5.0) as u32;
            [32, 16, 32 >> level, (16 >> level).max(1)].map(f64::from)
        },
    );
}
