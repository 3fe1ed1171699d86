//! A room with a mirror on its wall.

use super::kit::scenery::{glaze, glazed, matte, spot};
use super::kit::*;

pub const SAMPLE: Sample = Sample {
    name: "mirror",
    title: "Planar mirror",
    caption: "The room is drawn again from behind the glass, which is that view's near plane, so its wall is cut away.",
    build,
};

/// From the middle of the room to each wall.
const REACH: f32 = 6.0;

fn build(set: &mut Set) -> Result<()> {
    let eye = |time: f32| Vec3::new(2.2 + 0.8 * (0.3 * time).sin(), 2.5, 3.2);
    let camera = set.view_from(Vec3::new(-1.3, 2.2, -5.0), eye)?;
    set.add_lights();
    add_room(set)?;
    add_furniture(set)?;

    let frame = glazed(shapes::ring(0.035))?.at_3d([-1.2, 2.75, 0.15 - REACH]).color(AMBER);
    set.add(frame.rotated(Quat::from_rotation_x(FRAC_PI_2)).scaled(2.45));
    let disc = Mesh::new(shapes::surface(72, 1, |u, v| (Vec2::from_angle(TAU * u) * (1.0 - v)).extend(0.0)))?;
    let silver = Material::new(Pass::unlit());
    let glass = set.add(Model::new(&disc, &silver).at_3d([-1.2, 2.75, 0.15 - REACH]).scaled(2.45));
    let viewport = Viewport::new().camera(camera).mirror(glass);
    let reflection = set.add_target(RenderTarget::new(1, 1)?.multisampled().viewport(viewport));
    set.each_frame(move |root, moment| {
        // A target of another size has another texture.
        let reflection = root.target_mut(reflection)?;
        reflection.resize(moment.size.0, moment.size.1)?;
        silver.set_passes(vec![Pass::mirror(reflection.texture()).color(hex(0xeaf6ff))]);
        Ok(())
    });
    Ok(())
}

fn add_room(set: &mut Set) -> Result<()> {
    set.add_floor([hex(0xf5e2d2), hex(0x2f3a62)], hex(0x4a3c66), 13.0)?;
    let plane = || shapes::surface(12, 24, |u, v| Vec3::new(2.0 * REACH * (u - 0.5), 24.0 * v * v, -REACH));
    // Corners are darker, as if they caught less light.
    let shade = |uv: Vec2| {
        Color::gray((0.72 + 0.28 * (PI * uv.x).sin().max(0.0).sqrt()) * (0.7 + 0.3 * ease(1.0, 0.72, uv.y)))
    };
    let wall = Model::new(&shapes::colored(plane(), shade)?, Pass::unlit());
    let skirting = matte(shapes::block([2.0 * REACH, 0.5, 0.16], 0.05))?;
    let window = Model::new(&Mesh::quad(), Pass::unlit().texture(&window()?).blend(Blend::Alpha));
    for (side, color) in [0x1f6f7c, 0xe98a78, 0xf0a884, 0x1f6f7c].map(hex).into_iter().enumerate() {
        let turned = set.add(Node::new().rotated(Quat::from_rotation_y(FRAC_PI_2 * side as f32)));
        set.add_child(turned, wall.clone().color(color))?;
        set.add_child(turned, skirting.clone().at_3d([0.0, 0.0, -REACH]).color(CREAM))?;
        for x in [-3.6, 0.0, 3.6].into_iter().filter(|_| side > 0) {
            set.add_child(turned, window.clone().at_3d([x, 2.9, 0.02 - REACH]).scaled_3d([2.2, 4.4, 1.0]))?;
        }
    }
    Ok(())
}

/// An arch, with the evening outside.
fn window() -> Result<Texture> {
    paint(192, 384, |texel| {
        let at = texel.at;
        let arch = (Vec2::new(at.x, (at.y - 0.45).max(0.0)).length() - 0.4).max(-0.82 - at.y);
        texel.blur(arch - 0.04, 0.05, faded(INK, 0.3));
        texel.fill(arch - 0.04, CREAM);
        texel.fill(arch, ramp(&[AMBER, CORAL, VIOLET, NIGHT], 0.6 * at.y + 0.4));
        for (height, phase, color) in [(-0.42, 0.0, hex(0xb45a94)), (-0.58, 2.0, hex(0x5a3c8c))] {
            texel.fill(arch.max(at.y - height - 0.06 * (7.0 * at.x + phase).sin()), color);
        }
        texel.fill(arch.max(at.x.abs().min((at.y - 0.4).abs()) - 0.01), CREAM);
    })
}

fn add_furniture(set: &mut Set) -> Result<()> {
    let shadow = spot(Blend::Alpha)?;
    let place = Vec3::new(-2.1, 0.0, -3.3);
    let plinth = set.add(matte(shapes::drum(0.62, 1.0))?.at_3d(place).color(CREAM));
    set.add_shadow(&shadow, plinth, 1.4);
    set.add_moving(Model::new(&shapes::knot()?, glaze()).scaled(0.8), move |node, time| {
        node.set_position(place.with_y(2.15 + 0.08 * (1.4 * time).sin()));
        node.set_rotation(Quat::from_rotation_y(0.6 * time - 1.0));
    });

    let ball = glazed(shapes::ball(16))?;
    for (index, color) in [CORAL, AMBER, AZURE].into_iter().enumerate() {
        let phase = index as f32 * TAU / 3.0;
        let ball = set.add_moving(ball.clone().scaled(0.6).color(color), move |node, time| {
            node.set_position(
                place + around(0.5 * time + phase, 1.6, 0.3 + (2.2 * time + phase).sin().abs()),
            );
        });
        set.add_shadow(&shadow, ball, 0.6);
    }

    let profile = |v: f32| Vec2::new(0.3 + 0.19 * (5.6 * v).sin() + 0.06 * (1.0 - v), 1.4 * v);
    let vase = Model::new(&Mesh::new(shapes::lathe(32, 24, profile))?, glaze().cull(Cull::None));
    for (x, z, scale, color) in [(2.0, -5.1, 1.5, CORAL), (2.7, -4.2, 0.9, CREAM), (1.0, -4.6, 0.7, AMBER)] {
        let vase = set.add(vase.clone().at_3d([x, 0.0, z]).scaled(scale).color(color));
        set.add_shadow(&shadow, vase, scale);
    }
    Ok(())
}
