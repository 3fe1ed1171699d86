//! WGSL keeps its meaning as GLSL 3.30 and GLSL ES 3.00.

mod common;

use tercet_core::{Alpha, Image, Pass, RenderTarget, Root, Sampler, Shader, Sprite, Texture};

/// Runs `statements` for one fragment on both APIs, and checks that each of `claims` then holds.
///
/// `f`, `i` and `u` are 1, which the compiler cannot know. `map` is 2×2 and repeats; its red is 0 and 1 in the
/// top row, and its green is 0 and 1 in the left column.
#[track_caller]
fn assert_holds(declarations: &str, statements: &str, claims: &[&str]) {
    let checks = claims.iter().enumerate();
    let checks: String =
        checks.map(|(n, claim)| format!("failed = select({n}.0, failed, {claim});\n")).collect();
    let source = format!(
        "{declarations}
        var map: texture_2d<f32>;
        var map_sampler: sampler;
        fn near(a: vec2f, b: vec2f) -> bool {{ return distance(a, b) < 0.01; }}
        fn fragment(input: Fragment) -> vec4f {{
            let f = input.time + 1.0;
            let i = i32(f);
            let u = u32(f);
            {statements}
            var failed = 255.0;
            {checks}
            return vec4f(failed / 255.0, 0.0, 0.0, 1.0);
        }}"
    );
    let texel = |x: u32, y: u32| [255 * x as u8, 255 * y as u8, 0, 255];
    let map = Texture::new(Image::from_fn(2, 2, Alpha::Straight, texel).unwrap());
    let pass = Pass::shader(&Shader::new(&source).unwrap()).map("map", &map, Sampler::LINEAR).unwrap();

    for options in common::both_apis() {
        let mut root = Root::new(options).unwrap();
        root.scene.add(Sprite::new(&map).anchor(0.0, 0.0).material(pass.clone()));
        let target = root.add_target(RenderTarget::new(2, 2).unwrap());
        root.render_one_frame().unwrap();
        let failed = root.read_pixels(target).unwrap().pixels()[0][0];
        assert_eq!(claims.get(usize::from(failed)), None, "on {}", root.caps().device);
    }
}

#[test]
fn the_first_row_is_the_top_one() {
    let claims = [
        "near(input.pixel, vec2f(0.5))",
        "near(input.uv, vec2f(0.25))",
        "near(dpdy(input.pixel), vec2f(0.0, 1.0))",
        "near(dpdyFine(input.uv) + dpdxCoarse(input.uv), vec2f(0.5))",
        "near(textureSample(map, map_sampler, vec2f(0.25, 0.75)).rg, vec2f(0.0, 1.0))",
    ];
    assert_holds("", "", &claims);
}

#[test]
fn what_glsl_leaves_undefined_has_wgsls_result() {
    let claims = [
        "7 / (i - 1) == 7 && 7 % (i - 1) == 0",
        "all(vec2u(7u, 9u) / vec2u(u - 1u, 2u) == vec2u(7u, 4u))",
        "lowest / -i == lowest && lowest % -i == 0",
        "-7 / (2 * i) == -3 && -7 % (2 * i) == -1",
        "u << (32u + u) == 2u && all(vec2i(-8) >> vec2u(34u * u) == vec2i(-2))",
        "u32(-5.0 * f) == 0u && i32(-1e20 * f) == lowest && i32(1e20 * f) > 2147483000",
        "abs(0xffffffffu * u) == 0xffffffffu",
    ];
    assert_holds("", "let lowest = -2147483647 - i;", &claims);
}

#[test]
fn indices_and_texels_stay_in_bounds() {
    let statements = "var list = array(1.0, 2.0, 3.0); list[1000000 * i] = 9.0;";
    let claims = [
        "list[2] == 9.0 && list[-i] == 1.0 && list[u] == 2.0",
        "TABLE[77u * u] == 5 && vec3f(1.0, 2.0, f)[9 * i] == 1.0 && mat2x2f(1.0, 2.0, 3.0, f)[5 * i].x == 3.0",
        "near(textureLoad(map, vec2i(-3, 50) * i, 0).rg, vec2f(0.0, 1.0))",
        "near(textureLoad(map, vec2u(0xffffffffu, 0u) * u, 0).rg, vec2f(1.0, 0.0))",
    ];
    assert_holds("const TABLE = array(4, 5);", statements, &claims);
}

#[test]
fn every_way_of_sampling_works() {
    let declarations =
        "fn read(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSample(t, s, vec2f()); }";
    let claims = [
        "near(read(map, map_sampler).rg, vec2f(0.5))",
        "near(textureSampleBaseClampToEdge(map, map_sampler, vec2f(0.0, 1.0)).rg, vec2f(0.0, 1.0))",
        "near(textureSample(map, map_sampler, input.uv, vec2i(1, -8)).rg, vec2f(1.0, 0.0))",
        "near(textureSampleBias(map, map_sampler, input.uv, f, vec2i(1)).rg, vec2f(1.0))",
        "near(textureSampleLevel(map, map_sampler, input.uv, 3.0 * f, vec2i(0, 7)).rg, vec2f(0.0, 1.0))",
        "near(textureSampleGrad(map, map_sampler, input.uv, vec2f(f), vec2f(f)).rg, vec2f(0.0))",
        "all(textureDimensions(map) == vec2u(2u))",
    ];
    assert_holds(declarations, "", &claims);
}

#[test]
fn builtins_that_newer_glsl_added_or_extended_work() {
    let claims = [
        "fma(f, 2.0, 3.0) == 5.0 && round(2.5 * f) == 2.0 && -5.5 % (2.0 * f) == -1.5",
        "all(select(vec2i(1, 2), vec2i(3, 4), mask) == vec2i(3, 2))",
        "all(select(!mask, mask, mask)) && !any(mask & !mask)",
        "modf(2.25 * f).whole == 2.0 && all(modf(vec2f(2.25 * f)).fract == vec2f(0.25))",
        "near(vec2f(asinh(sinh(f)), acosh(cosh(f))), vec2f(atanh(tanh(f))))",
        "dot(vec2i(i, 2), vec2i(3, 4)) == 11 && clamp(u, 2u, 3u) == 2u && sign(-i) == -1",
        "determinant(transpose(mat2x2f(f, 2.0, 3.0, 4.0))) == -2.0 && bitcast<u32>(f) == 0x3f800000u",
    ];
    assert_holds("", "let mask = vec2(i == 1, i == 2);", &claims);
}

#[test]
fn a_continuing_block_sees_the_values_of_the_body() {
    let statements = "
        var sums = array(0, 0);
        var n = 0;
        loop {
            let before = n;
            let doubled = twice(n);
            let sum = &sums[n % 2];
            n += i;
            switch n { case 2, 3: { continue; } default: {} }
            continuing {
                *sum += doubled;
                break if before == 3;
            }
        }";
    assert_holds(
        "fn twice(n: i32) -> i32 { return 2 * n; }",
        statements,
        &["n == 4", "sums[0] == 4", "sums[1] == 8"],
    );
}

#[test]
fn nested_remainders_do_not_blow_the_source_up() {
    assert_holds("", &format!("let rest = 2.5 * f{};", " % (f + f)".repeat(40)), &["rest == 0.5"]);
}

#[test]
fn identifiers_never_collide_with_glsls() {
    let long = "x".repeat(2000);
    let declarations = format!(
        "struct gl_Position {{ GL_ES: f32, float: f32, a__b: f32, größe: f32 }}
        const GL_core_profile = 2f;
        var<private> naga_vs_first_instance = 3.0;
        fn main(sampler2D: f32, {long}: f32) -> f32 {{ return sampler2D + {long}; }}
        fn texelFetch() -> f32 {{ return naga_vs_first_instance; }}"
    );
    let statements =
        "let _e1 = gl_Position(f, f, f, f); var _vs2fs_location0 = f; let inversesqrt = 4.0 * f;";
    let claims = [
        "main(_e1.GL_ES, _e1.größe) == GL_core_profile",
        "texelFetch() == 3.0 * _vs2fs_location0",
        "near(vec2f(inverseSqrt(inversesqrt)), vec2f(0.5))",
    ];
    assert_holds(&declarations, statements, &claims);
}
