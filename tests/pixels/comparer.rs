//! The comparer that every other test leans on.

use tercet::{Alpha, Difference, Image, Tolerance};

const TOLERANCES: [Tolerance; 3] = [Tolerance::Exact, Tolerance::TwoD, Tolerance::ThreeD];
const SIZES: [(u32, u32); 2] = [(96, 64), (1920, 1080)];

type Pixels<'a> = &'a dyn Fn(u32, u32) -> [u8; 4];

/// A 12×12 sprite in each cell of 24×24, coloured by its place, except in the cell `missing`.
fn sprites(x: u32, y: u32, missing: Option<(u32, u32)>) -> [u8; 4] {
    let (column, row) = (x / 24, y / 24);
    let covered =
        (3..15).contains(&(x % 24)) && (3..15).contains(&(y % 24)) && missing != Some((column, row));
    if covered { [200 + (column % 50) as u8, (40 + 3 * row) as u8, 90, 255] } else { [10, 10, 10, 255] }
}

fn picture((width, height): (u32, u32), pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Image {
    Image::from_fn(width, height, Alpha::Premultiplied, pixel).unwrap()
}

fn passed(a: &Image, b: &Image) -> [bool; 3] {
    let difference = Difference::between(a, b).unwrap();
    TOLERANCES.map(|tolerance| difference.is_within(tolerance))
}

#[test]
fn each_real_fault_fails_every_tolerance() {
    for size @ (width, height) in SIZES {
        let right = picture(size, |x, y| sprites(x, y, None));
        let faults: [(&str, Pixels); 7] = [
            ("a shift left", &|x, y| sprites(x + 1, y, None)),
            ("a shift up", &|x, y| sprites(x, y + 1, None)),
            ("a flip in x", &|x, y| sprites(width - 1 - x, y, None)),
            ("a flip in y", &|x, y| sprites(x, height - 1 - y, None)),
            ("red and blue swapped", &|x, y| [2, 1, 0, 3].map(|channel| sprites(x, y, None)[channel])),
            ("lost alpha", &|x, y| std::array::from_fn(|i| if i < 3 { sprites(x, y, None)[i] } else { 0 })),
            ("a missing sprite", &|x, y| sprites(x, y, Some((2, 1)))),
        ];
        assert_eq!(passed(&right, &right), [true; 3]);
        for (fault, pixel) in faults {
            assert_eq!(passed(&right, &picture(size, pixel)), [false; 3], "{fault} at {size:?}");
        }
    }
}

#[test]
fn each_tolerance_ends_where_it_says() {
    let gray = |level| [level, level, level, 255];
    let plain = picture((100, 100), |_, _| gray(100));
    let specks = |count: u32, level: u8| {
        picture((100, 100), |x, y| gray(if x == 4 * y % 100 && y < count { level } else { 100 }))
    };
    assert_eq!(passed(&plain, &specks(1, 101)), [false, true, true]);
    assert_eq!(passed(&plain, &specks(100, 103)), [false, true, true]);
    assert_eq!(passed(&plain, &specks(10, 255)), [false, true, true]);
    assert_eq!(passed(&plain, &specks(11, 104)), [false, false, true]);
    assert_eq!(passed(&plain, &specks(20, 255)), [false, false, true]);
    assert_eq!(passed(&plain, &specks(21, 117)), [false, false, false]);
    assert_eq!(passed(&plain, &picture((100, 100), |_, _| gray(101))), [false, true, false]);
}

#[test]
fn a_difference_is_measured() {
    let black = picture((10, 10), |_, _| [0, 0, 0, 255]);
    let marked = picture((10, 10), |x, y| [if x > 6 && y > 5 { 50 } else { 0 }, 0, 0, 255]);
    let expected = Difference { max: 50, mean: 2.0, over_3: 0.12, over_16: 0.12, patch: 3 };
    assert_eq!(Difference::between(&black, &marked), Some(expected));
    assert_eq!(Difference::between(&black, &picture((10, 11), |_, _| [0; 4])), None);
}

#[test]
fn hidden_colour_and_the_form_of_alpha_are_no_difference() {
    let straight = Image::new(2, 1, Alpha::Straight, vec![255, 0, 85, 51, 9, 9, 9, 0]).unwrap();
    let premultiplied = Image::new(2, 1, Alpha::Premultiplied, vec![51, 0, 17, 51, 0, 0, 0, 0]).unwrap();
    assert_eq!(passed(&straight, &premultiplied), [true; 3]);
}
