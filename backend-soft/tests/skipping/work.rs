//! How many tiles a change costs.

use fastrand::Rng;
use tercet_core::glam::Vec3;
use tercet_core::*;

use crate::Rig;
use crate::props::*;

/// The screen is 8 tiles by 8.
const ALL: usize = 64;

struct Screen {
    rig: Rig,
    target: TargetId,
    camera: NodeId,
    sprites: Vec<NodeId>,
}

impl Screen {
    /// Scattered sprites, and one more node in the middle of a tile. Returns that node.
    fn with(node: impl IntoNode) -> Result<(Self, NodeId)> {
        let (mut rig, mut rng) = (Rig::new(1, true), Rng::with_seed(1));
        let (scene, sprite) = (&mut rig.root.scene, Sprite::new(noise(16, &mut rng)));
        let sprites =
            (0..2000).map(|_| scene.add(sprite.clone().at(1024.0 * rng.f32(), 512.0 * rng.f32()))).collect();
        let (camera, node) =
            (scene.add(Camera::pixels().clip(-99.0, 99.0)), scene.add(node.at(320.0, 224.0)));
        let target =
            RenderTarget::new(1024, 512)?.background(Color::BLACK).viewport(Viewport::new().camera(camera));
        let mut screen = Self { target: rig.root.add_target(target), rig, camera, sprites };
        // The first small change is when extents are measured.
        assert!(screen.rig.frame() >= ALL && screen.nudge(node)? >= ALL);
        Ok((screen, node))
    }

    fn scene(&mut self) -> &mut Scene {
        &mut self.rig.root.scene
    }

    fn nudge(&mut self, node: NodeId) -> Result<usize> {
        self.scene().node_mut(node)?.translate(Vec3::X);
        Ok(self.rig.frame())
    }
}

fn block() -> Sprite {
    Sprite::solid(10.0, 10.0)
}

#[test]
fn a_node_that_moves_costs_its_own_tiles() -> Result<()> {
    let batch = Some(QuadBatch::new(&block(), [Quad::new(5.0, 5.0, 8.0, 8.0)])?);
    let cube = Model::new(&Mesh::cube(), Pass::phong());
    let doodle = Doodle { batch, model: Some(cube.clone()), ..Doodle::new(block()) };
    let clip = block().group(Group::clip_rect(0.0, 0.0, 4.0, 4.0));
    for node in [block().into_node(), cube.scaled(20.0), doodle.into_node()].into_iter().chain([clip]) {
        let (mut screen, node) = Screen::with(node)?;
        assert_eq!([screen.nudge(node)?, screen.rig.frame()], [1, 0]);
        screen.scene().node_mut(node)?.translate([256.0, 0.0, 0.0]);
        assert_eq!(screen.rig.frame(), 2);
    }
    Ok(())
}

#[test]
fn a_change_inside_a_layer_costs_the_layer_and_the_tiles_under_it() -> Result<()> {
    let (mut screen, node) = Screen::with(block().group(Group::layer()))?;
    assert_eq!(screen.rig.frame(), 0);
    screen.scene().add_child(node, Sprite::solid(2.0, 2.0))?;
    // One tile of the layer's texture, and one of the screen.
    assert_eq!([screen.rig.frame(), screen.rig.frame()], [2, 0]);
    Ok(())
}

#[test]
fn a_sprite_that_comes_or_goes_costs_its_own_tile() -> Result<()> {
    let (mut screen, node) = Screen::with(block())?;
    for visible in [false, true] {
        screen.scene().node_mut(node)?.set_visible(visible);
        assert_eq!(screen.rig.frame(), 1);
    }
    let first = screen.scene().add(block().at(64.0, 32.0).z(-1));
    assert_eq!(screen.rig.frame(), 1);
    screen.scene().remove(first)?;
    assert_eq!(screen.rig.frame(), 1);
    Ok(())
}

#[test]
fn only_uniforms_that_are_read_cost_anything() -> Result<()> {
    let material = Material::new(shaded(STRIPED));
    let (mut screen, _) = Screen::with(block().material(&material))?;
    screen.scene().time += 0.25;
    assert_eq!(screen.rig.frame(), 0);
    for (name, values, tiles) in [("unread", &[1.0][..], 0), ("gain", &[1.0], 1), ("stripes", &[1.0; 8], 1)] {
        material.edit(|pass| pass.uniform(name, values))?;
        assert_eq!(screen.rig.frame(), tiles, "{name}");
    }

    let (mut screen, _) = Screen::with(block().material(shaded(PULSING)))?;
    screen.scene().time += 0.25;
    assert_eq!(screen.rig.frame(), 1);
    Ok(())
}

#[test]
fn a_sampled_target_costs_its_readers_only_when_it_changes() -> Result<()> {
    let inset = RenderTarget::new(20, 20)?.background(Color::WHITE);
    let (mut screen, _) = Screen::with(Sprite::new(inset.texture()))?;
    let inset = screen.rig.root.add_target(inset);
    assert_eq!([screen.rig.frame(), screen.rig.frame()], [2, 0]);
    screen.rig.root.target_mut(inset)?.background = Some(Color::BLACK);
    assert_eq!([screen.rig.frame(), screen.rig.frame()], [2, 0]);
    Ok(())
}

#[test]
fn skipping_resumes_after_busy_frames() -> Result<()> {
    let (mut screen, node) = Screen::with(block())?;
    for frame in 0..40 {
        for sprite in screen.sprites.clone().into_iter().filter(|_| frame < 20) {
            screen.scene().node_mut(sprite)?.translate(Vec3::Y);
        }
        assert_eq!(screen.nudge(if frame < 20 { node } else { screen.camera })?, ALL);
    }
    let tiles: Vec<_> = (0..20).map(|_| screen.nudge(node)).collect::<Result<_>>()?;
    assert_eq!(tiles.last(), Some(&1));
    Ok(())
}

#[test]
fn a_target_that_is_not_cleared_is_drawn_over_again() -> Result<()> {
    let (mut screen, _) = Screen::with(block())?;
    screen.rig.root.target_mut(screen.target)?.background = None;
    assert_eq!([screen.rig.frame(), screen.rig.frame(), screen.rig.frame()], [ALL; 3]);
    Ok(())
}

#[test]
fn tables_that_are_read_in_place_are_not_counted_as_uploaded() -> Result<()> {
    let (mut screen, node) = Screen::with(Doodle::new(block()))?;
    screen.scene().node_mut(node)?.translate(Vec3::X);
    assert_eq!(screen.rig.root.render_one_frame()?.uploaded_bytes, 0);
    Ok(())
}
