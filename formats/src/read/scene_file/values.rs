//! The scene file's values that can be written in more than one way.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::Value;
use tercet_core::Color;
use tercet_core::glam::{Quat, Vec3, Vec4};

/// A finite number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Real(pub f32);

/// An integer, which may be written as `3.0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Whole<T>(pub T);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub Color);

/// A colour, or the level of a grey.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shade(pub Color);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub Vec3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub Vec3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation(pub Quat);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    At([f32; 2]),
    /// The one that the atlas gives.
    Frame,
}

/// Whether to multisample, which may be written as the number of samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Msaa(pub bool);

/// What a shader's uniform or texture is set to.
#[derive(Clone, Debug, PartialEq)]
pub enum Uniform {
    Numbers(Vec<f64>),
    Texture(String),
}

/// Reads a type from any JSON value, and says what was expected where `convert` finds nothing.
macro_rules! deserialize {
    ($($name:ty, $expected:literal, $convert:expr;)*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (value, convert): (_, fn(&Value) -> Option<Self>) = (Value::deserialize(deserializer)?, $convert);
                convert(&value).ok_or_else(|| D::Error::custom(format_args!("expected {}, not {value}", $expected)))
            }
        }
    )*};
}

deserialize! {
    Real, "a number", |value| real(value).map(Self);
    Whole<u8>, "a whole number from 0 to 255", whole;
    Whole<u16>, "a whole number from 0 to 65535", whole;
    Whole<u32>, "a whole number from 0 to 4294967295", whole;
    Whole<i32>, "a whole number of 32 bits", whole;
    Rgba, "[r, g, b] or [r, g, b, a], each from 0 to 1", |value| color(value).map(Self);
    Shade, "a number from 0, or a colour", |value| {
        real(value).filter(|&level| level >= 0.0).map(Color::gray).or_else(|| color(value)).map(Self)
    };
    Point, "2 or 3 numbers", |value| vector(value, 0.0).map(Self);
    Scale, "1, 2 or 3 numbers", |value| real(value).map(Vec3::splat).or_else(|| vector(value, 1.0)).map(Self);
    Rotation, "degrees, or a quaternion [x, y, z, w] that is not zero", |value| rotation(value).map(Self);
    Anchor, "2 numbers, or \"frame\"", |value| match value.as_str() {
        Some("frame") => Some(Self::Frame),
        _ => reals(value)?.try_into().ok().map(Self::At),
    };
    Msaa, "true or false, or 4 or 1 samples", |value| match whole::<u8>(value) {
        Some(Whole(samples @ (1 | 4))) => Some(Self(samples == 4)),
        _ => value.as_bool().map(Self),
    };
    Uniform, "numbers, or the name of a texture", |value| match value {
        Value::String(name) => Some(Self::Texture(name.clone())),
        _ => flattened(value).map(Self::Numbers),
    };
}

fn real(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

fn reals(value: &Value) -> Option<Vec<f32>> {
    value.as_array()?.iter().map(real).collect()
}

fn whole<T: TryFrom<i64>>(value: &Value) -> Option<Whole<T>> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0)?;
    T::try_from(number as i64).ok().map(Whole)
}

fn color(value: &Value) -> Option<Color> {
    match reals(value).filter(|channels| channels.iter().all(|channel| (0.0..=1.0).contains(channel)))?[..] {
        [r, g, b] => Some(Color::rgb(r, g, b)),
        [r, g, b, a] => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}

fn vector(value: &Value, default_z: f32) -> Option<Vec3> {
    match reals(value)?[..] {
        [x, y] => Some(Vec3::new(x, y, default_z)),
        [x, y, z] => Some(Vec3::new(x, y, z)),
        _ => None,
    }
}

fn rotation(value: &Value) -> Option<Quat> {
    match real(value) {
        Some(degrees) => Some(Quat::from_rotation_z((degrees % 360.0).to_radians())),
        None => Vec4::from_array(reals(value)?.try_into().ok()?).try_normalize().map(Quat::from_vec4),
    }
}

fn flattened(value: &Value) -> Option<Vec<f64>> {
    match value {
        Value::Array(items) => Some(items.iter().map(flattened).collect::<Option<Vec<_>>>()?.concat()),
        _ => Some(vec![real(value).and(value.as_f64())?]),
    }
}

/// Tells `null` from a key that is absent.
pub fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(from).map(Some)
}

/// Reads an object that may also be written as `true`, for its defaults, or `false`, for none.
pub fn switch<'de, T: Default + Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    struct Switch<T>(PhantomData<T>);

    impl<'de, T: Default + Deserialize<'de>> Visitor<'de> for Switch<T> {
        type Value = Option<T>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object, true or false")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_bool<E>(self, is_on: bool) -> Result<Self::Value, E> {
            Ok(is_on.then(T::default))
        }

        fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
            T::deserialize(MapAccessDeserializer::new(keys)).map(Some)
        }
    }

    from.deserialize_any(Switch(PhantomData))
}
