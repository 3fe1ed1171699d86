//! A model's physical lights as the engine's, which neither fall off with the square of distance nor are
//! tone-mapped. Their ratios are kept, and their sum is scaled to just reach white.

use tercet_core::glam::{Vec3, Vec4};
use tercet_core::{Aabb, Color, Light};

use crate::read::model::{Beam, LightData, NodeData};

/// The ambient level that leaves the lights the rest of the range.
pub const AMBIENT: f32 = 0.3;

/// For each node, its light as the engine's. `bounds` is the box around what they shine on.
pub fn lights(nodes: &[NodeData], bounds: Option<Aabb>) -> Vec<Option<Light>> {
    let (centre, radius) =
        bounds.map_or((Vec3::ZERO, 1.0), |bounds| (bounds.center(), bounds.size().length() / 2.0));
    let arrivals: Vec<_> =
        nodes.iter().map(|node| Some(Arrival::new(node, node.light?, centre, radius))).collect();
    let all = || arrivals.iter().flatten();
    let strongest = all().map(|arrival| arrival.lux).fold(f32::MIN_POSITIVE, f32::max);
    // Shading multiplies encoded values, so a ratio of light is encoded as a colour is.
    let level = |arrival: &Arrival| Color::from_linear([arrival.lux / strongest; 4]).r;

    let normals =
        (0..27).map(|n| Vec3::from([1, 3, 9].map(|step| (n / step % 3 - 1) as f32)).normalize_or_zero());
    let lit = |normal: Vec3| {
        let each = all().map(|arrival| {
            Vec4::from(arrival.light.color) * level(arrival) * arrival.from.dot(normal).max(0.0)
        });
        each.sum::<Vec4>().truncate().max_element()
    };
    let scale = (1.0 - AMBIENT) / normals.map(lit).fold(1.0, f32::max);
    arrivals.iter().map(|arrival| arrival.as_ref().map(|it| it.light.intensity(level(it) * scale))).collect()
}

/// A light as the middle of the model receives it.
struct Arrival {
    light: Light,
    lux: f32,
    /// Towards the light, scaled by the share of it that its range lets through.
    from: Vec3,
}

impl Arrival {
    fn new(node: &NodeData, data: LightData, centre: Vec3, radius: f32) -> Self {
        let [r, g, b] = data.color;
        let color = Color::from_linear([r, g, b, 1.0]);
        let light = match data.beam {
            Beam::Directional => {
                let from = node.world.z_axis.normalize_or_zero().into();
                return Self { light: Light::directional(color), lux: data.intensity, from };
            }
            Beam::Point => Light::point(color),
            Beam::Spot { inner, outer } => Light::spot(color, inner, outer),
        };
        let range = data.range.unwrap_or(f32::INFINITY);
        let offset = Vec3::from(node.world.translation) - centre;
        // A lamp inside the model lights what is around it, not the centre that it may sit on.
        let distance = offset.length().max(radius / 4.0).min(range / 2.0).max(1e-6);
        let reach = offset.length_squared() / (range * range);
        Self {
            light: light.range(range),
            lux: (data.intensity / (distance * distance)).min(f32::MAX),
            from: offset.normalize_or(Vec3::Y) * (1.0 - reach * reach).max(0.0),
        }
    }
}
