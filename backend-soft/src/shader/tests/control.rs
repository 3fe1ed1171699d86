use super::*;
use crate::shader::lower::MAX_ITERATIONS;

#[track_caller]
fn check_body(declarations: &str, body: &str, expected: impl Fn(i32, i32) -> i32) {
    let source = format!(
        "{declarations}
        fn g(x: i32, y: i32) -> i32 {{ {body} }}
        fn f(x: f32, y: f32) -> f32 {{ return f32(g(i32(x), i32(y))); }}"
    );
    check(&source, &whole(), 0.0, |x, y| expected(x as i32, y as i32).into());
}

#[test]
fn branches_and_switches_choose_for_each_lane() {
    check_body("", "if x > y { return 1; } else if x == y { return 2; } return x;", |x, y| match x.cmp(&y) {
        std::cmp::Ordering::Greater => 1,
        std::cmp::Ordering::Equal => 2,
        std::cmp::Ordering::Less => x,
    });
    let switch = "var r = y;
        switch x { case 0, 1: { r += 10; } case 2, default: { if y > 3 { break; } r = -r; } case 5: { return 99; } }
        return r * 2;";
    check_body("", switch, |x, y| match x {
        0 | 1 => 2 * (y + 10),
        5 => 99,
        _ => 2 * if y > 3 { y } else { -y },
    });
}

#[test]
fn loops_end_for_each_lane() {
    let skipping = "var s = 0; for (var i = 0; i < x; i++) { if i == y { continue; } s += i; } return s;";
    check_body("", skipping, |x, y| (0..x).filter(|&i| i != y).sum());
    let swapping = "var a = 0; var b = 1; var n = 0;
        loop { let old = a; a = b; b = old; continuing { n++; break if n >= x; } }
        return a * 100 + n + y;";
    check_body("", swapping, |x, y| x.max(1) % 2 * 100 + x.max(1) + y);
    let searching = "for (var i = 0; i < 5; i++) { var j: i32; while j < i { j++; if i * j == x + y { return i * 10 + j; } } }
        return -1;";
    check_body("", searching, |x, y| {
        let mut pairs = (0..5).flat_map(|i| (1..=i).map(move |j| (i, j)));
        pairs.find(|(i, j)| i * j == x + y).map_or(-1, |(i, j)| i * 10 + j)
    });
}

#[test]
fn indices_are_clamped_everywhere() {
    let at = |index: i32, last: i32| index.clamp(0, last);
    check_body("const PRIMES = array(2, 3, 5, 7);", "return PRIMES[x] + vec3i(10, 20, y)[y];", |x, y| {
        [2, 3, 5, 7][at(x, 3) as usize] + [10, 20, y][at(y, 2) as usize]
    });
    check_body("", "return i32(u.list[x][y] + 100.0 * u.matrix[y].z + u.matrix[1][x]);", |x, y| {
        4 + 4 * at(x, 3) + at(y, 3) + 100 * (22 + 4 * at(y, 2)) + 24 + at(x, 2)
    });
    check_body("", "let copy = u; return i32(copy.list[x].y + copy.matrix[2].y);", |x, _| {
        5 + 4 * at(x, 3) + 29
    });
    let nested = "var rows: array<Row, 3>; rows[x].cells[y] = 7; rows[1].cells[2] += 1; rows[y].tag = x;
        return rows[1].cells[x] + 10 * rows[2].tag;";
    check_body("struct Row { tag: i32, cells: vec4i }", nested, |x, y| {
        7 * i32::from(x == 1 && y == 1) + i32::from(x == 2) + if y >= 2 { 10 * x } else { 0 }
    });
}

#[test]
fn pointers_and_privates_are_written_through_calls() {
    let declarations = "var<private> counts = array(1, 2, 3);
        fn count(at: i32) { if at < 0 { return; } counts[at] += 1; }
        fn double(to: ptr<function, i32>, times: i32) { for (var i = 0; i < times; i++) { *to *= 2; } }";
    let body = "counts = array(1, 2, 3); var r = array(1, 1);
        for (var i = 0; i < 3; i++) { count(x - i); double(&r[i], y); }
        return counts[2] + r[0] * 10 + r[1] * 100;";
    check_body(declarations, body, |x, y| {
        3 + (x - 1).clamp(0, 3) + (10 << y.max(0)) + (100 << (2 * y.max(0)))
    });
    let first = build(
        "var<private> p = vec4f(1.0, 2.0, 3.0, 4.0); fn fragment(input: Fragment) -> vec4f { return p; }",
        Variant::default(),
    );
    assert_eq!(Draw::new().shade(&first, &whole())[2], [3.0; 64]);
}

#[test]
fn an_endless_loop_stops_at_the_cap() {
    let run = |body: &str| {
        let shaders = fragment(&format!("var n = 0.0; {body} return vec4f(n);"));
        let points = [[0.0; 2], [1.0; 2]].repeat(8);
        Draw::new().shade_at(Level::new(), &shaders, &points)[0][..2]
            .iter()
            .map(|&n| f32::from_bits(n) as u32)
            .collect::<Vec<_>>()
    };
    assert_eq!(run("while n >= 0.0 { n += 1.0; }"), [MAX_ITERATIONS; 2]);
    assert_eq!(run("while n < 3.0 || input.uv.x > 0.5 { n += 1.0; }"), [3, MAX_ITERATIONS]);
    let nested = run("while n >= 0.0 { while n >= 0.0 { while n >= -input.uv.x { n += 1.0; } } }");
    assert_eq!(nested, [MAX_ITERATIONS - 2; 2]);
}

#[test]
fn a_program_that_explodes_is_refused() {
    let refusal = |declarations: String, value: &str| {
        let source =
            format!("{declarations} fn fragment(input: Fragment) -> vec4f {{ return vec4f({value}); }}");
        compile(&Program::new(&source, Variant::default()).unwrap()).unwrap_err().to_string()
    };
    let chain = |length: usize, body: &str| -> String {
        let link =
            |n| format!("fn g{}(x: f32) -> f32 {{ {} }}\n", n + 1, body.replace('#', &format!("g{n}")));
        (0..length).map(link).chain(["fn g0(x: f32) -> f32 { return x; }".into()]).collect()
    };
    assert!(refusal(chain(40, "return #(#(x) + 1.0);"), "g40(input.time)").contains("too many operations"));
    assert!(refusal(chain(40, "return #(#(x));"), "g40(input.time)").contains("too many operations"));
    assert!(refusal(chain(450, "return #(x);"), "g450(input.time)").contains("nest"));
    assert!(refusal("var<private> big: array<f32, 100000000>;".into(), "big[7]").contains("a type holds"));
}

#[test]
fn discarded_lanes_still_serve_their_quad() {
    let shaders = fragment(
        "let x = input.uv.x;
        if x < 1.0 { discard; }
        let v = x * input.uv.y;
        return vec4f(dpdxFine(v), dpdyFine(v), dpdxCoarse(v) + 100.0 * dpdy(v), fwidthFine(v));",
    );
    assert!(shaders.discards && !fragment("if false { discard; } return input.color;").discards);
    let points = whole();
    let outputs = Draw::new().shade(&shaders, &points);
    for (lane, [x, _]) in points.iter().enumerate() {
        let v = |corner: usize| points[lane / 4 * 4 + corner].iter().product::<f32>();
        let (right, down) = (v(lane & 2 | 1) - v(lane & 2), v(lane & 1 | 2) - v(lane & 1));
        let expected = [right, down, v(1) - v(0) + 100.0 * (v(2) - v(0)), right.abs() + down.abs()];
        assert_eq!([0, 1, 2, 3].map(|output| outputs[output][lane]), expected);
        assert_eq!(outputs[4][lane].to_bits(), if *x < 1.0 { 0 } else { !0 });
    }
}

#[test]
fn a_derivative_in_a_branch_never_reads_what_was_skipped() {
    let shaders = fragment(
        "var v = 1.0;
        if input.uv.x > 0.0 {
            if input.uv.y > 0.0 { v = exp2(input.uv.y) * exp2(input.uv.x); }
            v = dpdxFine(v);
        }
        return vec4f(v);",
    );
    let points = [&[[1.0, 0.0], [0.0, 3.0]].repeat(2)[..], &[[1.0, 1.0]; 12]].concat();
    assert_eq!(Draw::new().shade(&shaders, &points)[0][..2], [7.0, 1.0]);
}
