//! Two players' views of one scene, and a map.

use tercet::{MeshData, queue_group};

use super::kit::scenery::{glazed, luminous, matte, spot};
use super::kit::set::lens;
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "split-screen",
    title: "Split screen",
    caption: "Three viewports on one scene, each culled for itself. Masks show the markers to the map alone.",
    build,
};

const HAZE: Color = hex(0xffe0b8);
const GRASS: Color = hex(0x58bf9a);
/// Masks. The land has both.
const PLAYERS: u32 = 1;
const MAP: u32 = 2;

/// The middle of the road, `lap` of the way round, or a point to one side of it.
fn road(lap: f32, aside: f32) -> Vec3 {
    around(TAU * lap, 17.0 + 3.2 * (3.0 * TAU * lap).sin() + aside, 0.0)
}

fn build(set: &mut Set) -> Result<()> {
    set.add_lights();
    set.add_sky(&[HAZE, hex(0xffb9a6), hex(0x8fb4ee), AZURE, VIOLET])?;
    add_land(set)?;
    let cameras = [add_player(set, CORAL, 0.0)?, add_player(set, AZURE, PI)?];
    let overhead = Camera::orthographic(48.0).sees(MAP).at_3d(Vec3::Y * 40.0).looking_at(Vec3::ZERO);
    let (overhead, picture) = (set.add(overhead), set.picture_id());
    set.picture()?.set_multisampled(true);
    set.picture()?.background = Some(INK);

    set.each_frame(move |root, moment| {
        let (aspect, half) = (moment.aspect(), 0.497);
        let is_wide = aspect >= 1.0;
        for camera in cameras {
            let aspect = if is_wide { aspect * half } else { aspect / half };
            root.scene.node_mut(camera)?.set_content(lens(0.36, aspect).sees(PLAYERS));
        }
        let player = |index: usize| {
            let (start, viewport) = (index as f32 * (1.0 - half), Viewport::new().camera(cameras[index]));
            if is_wide { viewport.rect(start, 0.0, half, 1.0) } else { viewport.rect(0.0, start, 1.0, half) }
        };
        let square = |side: f32| {
            let size = Vec2::new(1.0 / aspect, 1.0) * side * aspect.min(1.0);
            let middle = if is_wide { 0.74 } else { 0.5 };
            Viewport::new().camera(overhead).rect(0.5 - size.x / 2.0, middle - size.y / 2.0, size.x, size.y)
        };
        let border = square(0.32).mask(0).background(INK);
        root.target_mut(picture)?.viewports = vec![player(0), player(1), border, square(0.3)];
        Ok(())
    });
    Ok(())
}

fn add_land(set: &mut Set) -> Result<()> {
    let plain = shapes::lathe(32, 24, |v| Vec2::new(140.0 * (1.0 - v), 0.0));
    let plain = shapes::colored(plain, |uv| mix(GRASS, HAZE, ease(0.1, 0.6, uv.y)))?;
    let mut lay = |mesh: Mesh, layer: u16| {
        // They lie in one plane, so their order decides instead of their depth.
        let flat = Model::new(&mesh, Pass::unlit().cull(Cull::None).depth(tercet::Depth::Off));
        set.add(flat.queue(queue_group::TERRAIN).priority(layer).mask(PLAYERS | MAP));
    };
    lay(plain, 0);
    for (layer, (half_width, color)) in (1..).zip([(2.3, CREAM), (2.05, hex(0x453f80))]) {
        lay(
            shapes::colored(shapes::surface(240, 1, |u, v| road(u, half_width * (1.0 - 2.0 * v))), |_| {
                color
            })?,
            layer,
        );
    }
    let mut dashes = shapes::surface(240, 1, |u, v| road(u, 0.07 - 0.14 * v));
    dashes.indices = dashes.indices.chunks(12).step_by(2).flatten().copied().collect();
    lay(shapes::colored(dashes, |_| AMBER)?, 3);

    let (shadow, trunk) = (spot(Blend::Alpha)?, matte(faceted(5, |v| Vec2::new(0.14, 0.7 * v)))?);
    let crown = matte(faceted(7, |v| Vec2::new((5.0 * v).min(1.0 - v) * 1.25, 0.5 + 2.6 * v * v)))?;
    for tree in 0..170 {
        let aside = (3.9 + 8.0 * random(tree, 0)) * if tree % 3 == 0 { -1.0 } else { 1.0 };
        let place = Node::new().at_3d(road(random(tree, 1), aside)).scaled(0.65 + 0.6 * random(tree, 2));
        let color = ramp(&[hex(0x1f8f8a), TEAL, MINT, AMBER, CORAL], random(tree, 3).powi(2));
        let tree = set.add(place);
        set.add_child(tree, trunk.clone().color(hex(0x8a5a62)))?;
        set.add_child(tree, crown.clone().color(color).mask(PLAYERS | MAP))?;
        set.add_child(tree, shadow.clone().scaled_3d([3.6, 1.0, 3.6]).color(faded(NIGHT, 0.4)))?;
    }

    let peak = shapes::lathe(5, 1, |v| Vec2::new(1.0 - v, v));
    let peak = Model::new(&shapes::colored(peak, |uv| mix(hex(0xb48ccb), HAZE, uv.y))?, Pass::unlit());
    for index in 0..26 {
        let place = around(TAU * index as f32 / 26.0, 85.0 + 20.0 * random(index, 4), 0.0);
        set.add(peak.clone().at_3d(place).scaled_3d([22.0, 10.0 + 13.0 * random(index, 5), 22.0]));
    }
    Ok(())
}

fn faceted(sides: u32, profile: impl Fn(f32) -> Vec2) -> MeshData {
    MeshData { normals: Vec::new(), ..shapes::lathe(sides, 5, profile) }
}

/// Adds a hovercraft, and returns the camera that follows it.
fn add_player(set: &mut Set, color: Color, phase: f32) -> Result<NodeId> {
    let lane = if phase == 0.0 { 0.95 } else { -0.95 };
    let place =
        move |time: f32, ahead: f32| road(0.05 * time + 0.012 * (0.4 * time + phase).sin() + ahead, lane);
    let craft = set.add_moving(Node::new(), move |node, time| {
        let lift = Vec3::Y * (0.45 + 0.05 * (4.0 * time + phase).sin());
        node.set_position(place(time, 0.0) + lift).look_at(place(time, 0.01) + lift);
    });
    set.add_shadow(&spot(Blend::Alpha)?, craft, 1.3);
    let (ball, pod) = (glazed(shapes::ball(12))?, glazed(shapes::block([0.3, 0.3, 1.0], 0.14))?);
    let lamp = luminous(shapes::ball(8))?;
    set.add_child(craft, ball.clone().scaled_3d([0.95, 0.42, 1.8]).color(color))?;
    set.add_child(craft, ball.at_3d([0.0, 0.17, -0.05]).scaled_3d([0.52, 0.44, 0.8]).color(NIGHT))?;
    for x in [-0.52, 0.52] {
        set.add_child(craft, pod.clone().at_3d([x, 0.0, 0.35]).color(CREAM))?;
        set.add_child(craft, lamp.clone().at_3d([x, 0.0, 0.8]).scaled(0.22).color(AMBER))?;
    }
    for (height, size, color) in [(5.0, 4.2, Color::WHITE), (9.0, 3.0, color)] {
        set.add_child(craft, lamp.clone().at_3d(Vec3::Y * height).scaled(size).color(color).mask(MAP))?;
    }
    Ok(set.add_moving(Node::new(), move |node, time| {
        node.set_position(place(time, -0.04).with_y(2.5)).look_at(place(time, 0.005).with_y(0.9));
    }))
}
