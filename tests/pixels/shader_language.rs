//! WGSL gives the same results on every backend. Each shader is written again in Rust, and run on both a sprite
//! and a mesh.

use tercet::glam::{Mat2, Vec2, Vec3, Vec4};
use tercet::{Blend, IntoNode, Pass, RenderTarget, Sampler, Shader, Tolerance};

use crate::harness::art::*;
use crate::harness::draw_each;
use crate::harness::reference::{Margin, Texels};

const SIZE: Vec2 = Vec2::new(32.0, 16.0);

/// A shader whose `body` returns a colour, given `input`, the column `x` and the row `y`.
pub fn pass(declarations: &str, body: &str) -> Pass {
    let source = format!(
        "{declarations}
        fn paint(input: Fragment, x: i32, y: i32) -> vec3f {{ {body} }}
        fn fragment(input: Fragment) -> vec4f {{
            return vec4f(paint(input, i32(input.pixel.x), i32(input.pixel.y)), 1.0);
        }}"
    );
    Pass::shader(&Shader::new(&source).unwrap_or_else(|error| panic!("{error}\n{source}")))
}

/// Fills a 32×16 picture with a pass, and compares each column and row with `color`.
pub fn expect_painted(pass: Pass, levels: u8, color: impl Fn(i32, i32) -> Vec3) {
    let nodes = [
        block(32, 16).material(pass.clone()).blend(Blend::Opaque).into_node(),
        panel(pass, [0.0; 3], SIZE.x, SIZE.y),
    ];
    let shots = draw_each(Tolerance::TwoD, &nodes, |root, node| {
        root.scene.add(node.clone());
        Ok(RenderTarget::new(32, 16)?.background(SLATE))
    });
    for (_, shot) in shots {
        shot.expect(Margin::levels(levels), |point| color(point.x as i32, point.y as i32).extend(1.0));
    }
}

fn bytes(levels: [i32; 3]) -> Vec3 {
    levels.map(|level| (level & 255) as f32 / 255.0).into()
}

const BYTES: &str =
    "fn bytes(r: i32, g: i32, b: i32) -> vec3f { return vec3f(vec3i(r, g, b) & vec3i(255)) / 255.0; }";

#[test]
fn branches_go_their_own_way_in_each_pixel() {
    let body = "
        var green = 0;
        switch x % 5 {
            case 0, 3: { green = 40; }
            case 1: { if y > 7 { break; } green = 90; }
            default: { green = 200; }
        }
        if x > 20 && y % 2 == 0 { return bytes(255, green, 0); } else if x < 4 || y == 3 { green += 7; }
        return bytes(select(10, 120, x < y), green, 30);";
    expect_painted(pass(BYTES, body), 0, |x, y| {
        let green = match x % 5 {
            0 | 3 => 40,
            1 if y > 7 => 0,
            1 => 90,
            _ => 200,
        };
        match x > 20 && y % 2 == 0 {
            true => bytes([255, green, 0]),
            false => bytes([if x < y { 120 } else { 10 }, green + 7 * i32::from(x < 4 || y == 3), 30]),
        }
    });
}

#[test]
fn loops_run_their_own_length_in_each_pixel() {
    let body = "
        var n = x + 32 * y + 1;
        var steps = 0;
        while n != 1 { n = select(3 * n + 1, n / 2, n % 2 == 0); steps++; }
        var sum = 0;
        for (var i = 0; i < x; i++) {
            if i % 3 == 0 { continue; }
            for (var j = 0; ; j++) { if j >= y { break; } sum += i; }
        }
        var power = 1;
        loop { if power == 16 && y == 2 { return vec3f(1.0); } continuing { power *= 2; break if power > x; } }
        return bytes(steps, sum, power);";
    expect_painted(pass(BYTES, body), 0, |x, y| {
        let collatz = |&n: &i32| (n != 1).then_some(if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
        let steps = std::iter::successors(Some(x + 32 * y + 1), collatz).count() as i32 - 1;
        let sum = (0..x).filter(|i| i % 3 != 0).sum::<i32>() * y;
        let power = (x as u32 + 1).next_power_of_two().max(2) as i32;
        if power > 16 && y == 2 { Vec3::ONE } else { bytes([steps, sum, power]) }
    });
}

#[test]
fn functions_take_structs_arrays_and_pointers() {
    let declarations = "
        struct Tally { total: i32, cells: array<i32, 4> }
        var<private> calls: i32;
        fn count(tally: ptr<function, Tally>, index: i32) -> bool {
            calls++;
            if index > 3 { return false; }
            (*tally).cells[index] += 10 * index + 1;
            (*tally).total += index;
            return true;
        }
        fn weigh(tally: Tally) -> i32 { return tally.cells[0] + 2 * tally.cells[1] + tally.cells[2] + tally.cells[3]; }";
    let body = "
        var tally: Tally;
        if count(&tally, x % 6) && count(&tally, y % 4) { tally.total += 100; }
        return bytes(tally.total, weigh(tally), 50 * calls);";
    expect_painted(pass(&format!("{BYTES}{declarations}"), body), 0, |x, y| {
        let weight = |index: i32| (10 * index + 1) * if index == 1 { 2 } else { 1 };
        let (a, b) = (x % 6, y % 4);
        bytes(if a > 3 { [0, 0, 50] } else { [a + b + 100, weight(a) + weight(b), 100] })
    });
}

#[test]
fn integers_wrap_and_never_trap() {
    let body = "
        let hash = (u32(x) * 2654435761u) ^ (u32(y) << u32(x + 20));
        let quotient = (x - 16) / (y - 8) + 16 * ((x - 16) % (y - 8));
        let saturated = i32(f32(x - 16) * 1e9) >> 24u;
        return bytes(i32(hash >> 24u), quotient, saturated);";
    expect_painted(pass(BYTES, body), 0, |x, y| {
        let hash = (x as u32).wrapping_mul(2_654_435_761) ^ (y as u32).wrapping_shl(x as u32 + 20);
        let quotient =
            (x - 16).checked_div(y - 8).unwrap_or(x - 16) + 16 * (x - 16).checked_rem(y - 8).unwrap_or(0);
        bytes([(hash >> 24) as i32, quotient, ((x - 16) as f32 * 1e9) as i32 >> 24])
    });
}

#[test]
fn the_maths_library_matches_rusts() {
    let body = "
        let p = (input.uv - 0.5) * 4.0;
        let turned = mat2x2f(0.8, 0.6, -0.6, 0.8) * p;
        let waves = 0.5 + 0.2 * sin(3.0 * p.x) + 0.2 * cos(turned.y) * tanh(p.y);
        let powers = 0.3 * pow(input.uv.x, 2.2) + 0.3 * exp(-dot(p, p)) + 0.2 * log(1.0 + length(p));
        let shapes = 0.4 + 0.1 * atan2(p.y, p.x) + 0.2 * smoothstep(-1.0, 1.0, turned.x) + 0.05 * (p.x % 0.75);
        return vec3f(waves, powers, shapes);";
    expect_painted(pass("", body), 1, |x, y| {
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / SIZE;
        let p = (uv - 0.5) * 4.0;
        let turned = Mat2::from_cols_array(&[0.8, 0.6, -0.6, 0.8]) * p;
        let ramp = ((turned.x + 1.0) / 2.0).clamp(0.0, 1.0);
        Vec3::new(
            0.5 + 0.2 * (3.0 * p.x).sin() + 0.2 * turned.y.cos() * p.y.tanh(),
            0.3 * uv.x.powf(2.2) + 0.3 * (-p.dot(p)).exp() + 0.2 * p.length().ln_1p(),
            0.4 + 0.1 * p.y.atan2(p.x) + 0.2 * ramp * ramp * (3.0 - 2.0 * ramp) + 0.05 * (p.x % 0.75),
        )
    });
}

#[test]
fn derivatives_run_right_and_down_and_survive_a_neighbours_discard() {
    let body = "
        if (x + 2 * y) % 5 == 0 { discard; }
        let slope = 0.3 * input.pixel.x - 0.2 * input.pixel.y;
        return vec3f(0.5 + dpdx(slope), 0.5 + dpdy(slope) + 4.0 * dpdy(input.uv.y), fwidth(slope) + 8.0 * dpdx(input.uv.x));";
    expect_painted(pass("", body), 1, |x, y| {
        if (x + 2 * y) % 5 == 0 { Vec4::from(SLATE).truncate() } else { Vec3::new(0.8, 0.55, 0.75) }
    });
}

#[test]
fn an_index_out_of_range_reads_and_writes_the_nearest_element() {
    let declarations = "
        struct Uniforms { list: array<vec4f, 3> }
        var<uniform> uniforms: Uniforms;";
    let body = "
        var cells = array(0.2, 0.4, 0.6, 0.8);
        cells[y - 4] = 1.0;
        return vec3f(cells[x - 8], uniforms.list[(x - 8) * 100000].y, vec3f(0.2, 0.4, 0.6)[y - 4]);";
    let list = [0.2, 0.4, 0.6].map(|value: f32| [value; 4]);
    let pass = pass(declarations, body).uniform("list", list.as_flattened()).unwrap();
    expect_painted(pass, 0, |x, y| {
        let within = |index: i32, length: i32| index.clamp(0, length - 1);
        let element = |index, length| 0.2 * (within(index, length) + 1) as f32;
        let cell = if within(x - 8, 4) == within(y - 4, 4) { 1.0 } else { element(x - 8, 4) };
        Vec3::new(cell, element((x - 8) * 100_000, 3), element(y - 4, 3))
    });
}

#[test]
fn a_texel_out_of_range_is_the_nearest_edge() {
    let texture = noise(7, 5, 1);
    let pass = pass("var map: texture_2d<f32>;", "return textureLoad(map, vec2i(x - 8, y - 4), 0).rgb;");
    let texels = Texels::of(&texture);
    expect_painted(pass.map("map", &texture, Sampler::NEAREST).unwrap(), 0, |x, y| {
        texels.at((x - 8).clamp(0, 6) as u32, (y - 4).clamp(0, 4) as u32).truncate()
    });
}
