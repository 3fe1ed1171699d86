use super::*;

type Case = (&'static str, fn(f64, f64) -> f64);

fn source(expression: &str) -> String {
    format!(
        "fn f(x: f32, y: f32) -> f32 {{
            let i = i32(x); let j = i32(y); let m = u32(i); let n = u32(j);
            let a = vec3f(x, y, 2.0); let b = vec3f(1.0, x, y);
            return f32({expression});
        }}"
    )
}

fn check_all(cases: &[Case], points: &[[f32; 2]], tolerance: f64) {
    cases.iter().for_each(|(expression, expected)| check(&source(expression), points, tolerance, expected));
}

fn truth(condition: bool) -> f64 {
    condition.into()
}

#[test]
fn polynomials_are_accurate() {
    let turns: [Case; 3] =
        [("sin(x)", |x, _| libm::sin(x)), ("cos(x)", |x, _| libm::cos(x)), ("atan(x)", |x, _| libm::atan(x))];
    for reach in [1.5, 7.0, 10_000.0] {
        check_all(&turns, &scattered(-reach, reach), 3e-7);
    }
    for (low, high) in [(0.0, 2.0), (0.0, 127.0)] {
        check_all(&[("exp2(x)", |x, _| libm::exp2(x))], &scattered(low, high), 3e-7);
    }
    for (low, high) in [(1e-30, 1e-28), (0.4, 3.0), (1.0, 1e30)] {
        check_all(&[("log2(x)", |x, _| libm::log2(x))], &scattered(low, high), 2e-7);
    }
    let exact: [Case; 5] = [
        ("exp2(x)", |x, _| libm::exp2(x)),
        ("log2(exp2(x))", |x, _| x),
        ("cos(x - x) + sin(x - x)", |_, _| 1.0),
        ("pow(x - x, 2.5) + exp2(x - 300.0)", |_, _| 0.0),
        ("exp2(x + 300.0)", |_, _| f64::INFINITY),
    ];
    check_all(&exact, &whole(), 0.0);
}

#[test]
fn float_functions_match_their_definitions() {
    let anywhere: &[Case] = &[
        ("x + y * 3.0 - x / 7.0", |x, y| x + y * 3.0 - x / 7.0),
        ("1.0 - x * y * -x", |x, y| 1.0 + x * y * x),
        ("x % 0.75", |x, _| x % 0.75),
        ("abs(x) * sign(y)", |x, y| x.abs() * y.signum()),
        ("min(x, y) + 2.0 * max(x, y)", |x, y| x.min(y) + 2.0 * x.max(y)),
        ("clamp(x, -1.0, 0.5) + saturate(y)", |x, y| x.clamp(-1.0, 0.5) + y.clamp(0.0, 1.0)),
        ("floor(x) + 10.0 * ceil(y)", |x, y| x.floor() + 10.0 * y.ceil()),
        ("round(floor(x * 4.0) / 2.0) + 10.0 * trunc(y)", |x, y| {
            ((x * 4.0).floor() / 2.0).round_ties_even() + 10.0 * y.trunc()
        }),
        ("fract(x)", |x, _| x - x.floor()),
        ("modf(a).fract.x + 3.0 * modf(y).whole", |x, y| x.fract() + 3.0 * y.trunc()),
        ("fma(x, y, 0.5)", |x, y| x * y + 0.5),
        ("mix(a, b, 0.25).y + mix(a, b, b).z", |x, y| y + (x - y) * 0.25 + 2.0 + (y - 2.0) * y),
        ("step(x, y)", |x, y| truth(x <= y)),
        ("smoothstep(-1.0, 1.0, x)", |x, _| {
            Some((x / 2.0 + 0.5).clamp(0.0, 1.0)).map_or(0.0, |t| t * t * (3.0 - 2.0 * t))
        }),
        ("radians(x) + degrees(y) / 100.0", |x, y| x.to_radians() + y.to_degrees() / 100.0),
        ("exp(x)", |x, _| libm::exp(x)),
        ("pow(abs(x), y)", |x, y| libm::pow(x.abs(), y)),
        ("pow(abs(x), 5.0)", |x, _| x.abs().powi(5)),
        ("tan(x * 0.5)", |x, _| libm::tan(x * 0.5)),
        ("atan2(y, x)", |x, y| libm::atan2(y, x)),
        ("asin(x * 0.5)", |x, _| libm::asin(x * 0.5)),
        ("acos(x * 0.5)", |x, _| libm::acos(x * 0.5)),
        ("sinh(x) + cosh(y)", |x, y| libm::sinh(x) + libm::cosh(y)),
        ("tanh(x * 40.0)", |x, _| libm::tanh(x * 40.0)),
        ("asinh(x) + acosh(y + 4.0)", |x, y| libm::asinh(x) + libm::acosh(y + 4.0)),
        ("atanh(x * 0.25)", |x, _| libm::atanh(x * 0.25)),
        ("log(abs(x)) + sqrt(abs(y))", |x, y| libm::log(x.abs()) + y.abs().sqrt()),
        ("inverseSqrt(abs(x))", |x, _| 1.0 / x.abs().sqrt()),
        ("dot(a, b)", |x, y| x + x * y + 2.0 * y),
        ("dot(cross(a, b), vec3f(1.0, 0.5, 0.25))", |x, y| {
            y * y - 2.0 * x + 0.5 * (2.0 - x * y) + 0.25 * (x * x - y)
        }),
        ("length(a.xy) + length(x) + distance(a.zx, b.xz)", |x, y| x.hypot(y) + x.abs() + (x - y).hypot(1.0)),
        ("normalize(a).y", |x, y| y / (x * x + y * y + 4.0).sqrt()),
        ("faceForward(a, b, vec3f(0.0, 1.0, 0.0)).y", |x, y| if x < 0.0 { y } else { -y }),
        ("reflect(a.xy, vec2f(0.6, 0.8)).x", |x, y| x - 1.2 * (0.6 * x + 0.8 * y)),
        ("refract(vec2f(0.6, -0.8), vec2f(0.0, 1.0), floor(x) + 3.0).y", |x, _| {
            -(1.0 - 0.36 * (x.floor() + 3.0).powi(2)).max(0.0).sqrt()
        }),
    ];
    check_all(anywhere, &scattered(-2.0, 2.0)[..64], 2e-6);
}

#[test]
fn integers_booleans_and_matrices_are_exact() {
    let cases: &[Case] = &[
        ("i + j * 3 - -i", |x, y| 2.0 * x + 3.0 * y),
        ("i / j", |x, y| if y == 0.0 { x } else { (x / y).trunc() }),
        ("i % j", |x, y| if y == 0.0 { 0.0 } else { x % y }),
        ("(i32(-2147483648) + i - i) / (j - j - 1)", |_, _| i32::MIN.into()),
        ("(m / 4u + m % 7u + m / n) & 0xffffu", |x, y| {
            let (m, n) = (x as i32 as u32, y as i32 as u32);
            ((m / 4 + m % 7).wrapping_add(m.checked_div(n).unwrap_or(m)) & 0xffff).into()
        }),
        ("((i & j) | (i ^ 5)) + ~j", |x, y| (((x as i32 & y as i32) | (x as i32 ^ 5)) + !(y as i32)).into()),
        ("(i << (n & 7u)) + ((i * 64) >> n)", |x, y| {
            (((x as i32) << (y as i32 & 7)) + ((x as i32 * 64) >> (y as i32 & 31))).into()
        }),
        ("m >> 28u", |x, _| (x as i32 as u32 >> 28).into()),
        ("abs(i) * sign(j) + min(i, j) * max(i, 2)", |x, y| {
            x.abs() * f64::from((y as i32).signum()) + x.min(y) * x.max(2.0)
        }),
        ("clamp(m, 1u, 5u) + abs(min(n, 3u))", |x, y| {
            ((x as i32 as u32).clamp(1, 5) + (y as i32 as u32).min(3)).into()
        }),
        ("dot(vec2i(i, j), vec2i(3, i))", |x, y| 3.0 * x + x * y),
        ("u32(x * 1e9)", |x, _| (x * 1e9).clamp(0.0, 4_294_967_040.0)),
        ("i32(x * 1e9)", |x, _| (x * 1e9).clamp(-2_147_483_648.0, 2_147_483_520.0)),
        ("m", |x, _| (x as i32 as u32 as f32).into()),
        ("bitcast<f32>(bitcast<u32>(x) ^ 0x80000000u)", |x, _| -x),
        ("x < y || i == 2", |x, y| truth(x < y || x == 2.0)),
        ("x >= y && !(j != 1 && y <= 3.0)", |x, y| truth(x >= y && !(y != 1.0 && y <= 3.0))),
        ("i32(i <= j) + 2 * i32(m > n) + 4 * i32(bool(x) == bool(n))", |x, y| {
            truth(x <= y)
                + 2.0 * truth(x as i32 as u32 > y as i32 as u32)
                + 4.0 * truth((x == 0.0) == (y == 0.0))
        }),
        ("all(a > b) | any(a.xy == vec2f(3.0))", |x, y| {
            truth((x > 1.0 && y > x && 2.0 > y) || x == 3.0 || y == 3.0)
        }),
        ("select(a, b, a < b).y + select(a, b, x < 0.0).z", |x, y| x.max(y) + if x < 0.0 { y } else { 2.0 }),
        ("(mat2x3f(a, b) * a.xy).z", |x, y| 2.0 * x + y * y),
        ("(a * mat2x3f(a, b)).y", |x, y| x + x * y + 2.0 * y),
        ("(transpose(mat2x3f(a, b)) * mat3x3f(b, a, b))[1].y", |x, y| x + x * y + 2.0 * y),
        ("(mat2x2f(x, y, 1.0, 2.0) * y - 2.0 * mat2x2f(b.xy, b.yz))[0][1]", |x, y| y * y - 2.0 * x),
        ("determinant(mat2x2f(x, y, 3.0, 2.0))", |x, y| 2.0 * x - 3.0 * y),
        ("determinant(mat3x3f(a, b, vec3f(1.0, 0.0, 1.0)))", |x, y| y * y - 2.0 * x + x * x - y),
        (
            "determinant(mat4x4f(vec4f(a, 1.0), vec4f(b, 0.0), vec4f(1.0, 0.0, 1.0, 0.0), vec4f(0.0, 0.0, 0.0, 3.0)))",
            |x, y| 3.0 * (y * y - 2.0 * x + x * x - y),
        ),
    ];
    check_all(cases, &whole(), 0.0);
}

#[test]
fn odd_numbers_give_the_same_bits_at_every_level() {
    let odd = [
        0.0,
        -0.0,
        1.0,
        -0.5,
        0.5,
        2.5,
        1e-40,
        -1e-40,
        3e9,
        -3e9,
        1e30,
        f32::MAX,
        f32::INFINITY,
        f32::NEG_INFINITY,
    ];
    let odd = [&odd[..], &[f32::from_bits(0x7fc0_1235), f32::from_bits(0xffc0_4320)]].concat();
    let points: Vec<_> = odd.iter().flat_map(|&x| odd.iter().map(move |&y| [x, y])).collect();
    for results in [
        "min(x, y), max(x, y), clamp(x, y, 1.0), sign(x)",
        "floor(x), ceil(x), round(x), trunc(x)",
        "fract(x), x % y, sqrt(x), inverseSqrt(x)",
        "exp2(x), log2(x), pow(x, y), atan2(x, y)",
        "sin(x), cos(x), asin(x), tanh(x)",
        "f32(i32(x)), f32(u32(x)), f32(x != y), step(x, y)",
        "vec4f((vec4u(bitcast<u32>(x * y + x)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u))",
        "image(input.uv)",
    ] {
        let shaders = fragment(&format!("let x = input.uv.x; let y = input.uv.y; return vec4f({results});"));
        assert_eq!(Draw::new().shade(&shaders, &points).len(), 4);
    }
}
