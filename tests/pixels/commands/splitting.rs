//! What does not fit one of the device's tables is split.

use tercet::render_system::TABLE_WIDTH;
use tercet::{Color, EngineError, IntoNode, Quad, Reason, RenderTarget, Result, Vertex};

use crate::harness::art::*;
use crate::harness::{Device, Rig, shoot};

fn cramped(device: &Device) -> Rig {
    Rig::new(device.options, |caps| caps.max_table_rows = TABLE_WIDTH)
}

#[test]
fn large_commands_are_drawn_in_full_and_in_order() -> Result<()> {
    const SIDE: u32 = 100;
    let color = |i: u32| Color::from_bytes([i as u8, (i >> 8) as u8, 77, 255]);
    let corner = |i: u32| ((i % SIDE) as f32, (SIDE - 1 - i / SIDE) as f32);
    for device in Device::present() {
        let mut root = cramped(&device).root()?;
        // Each piece also covers the pixel to its right, which the next one must cover again.
        let quads = root.scene.add(submitting(move |commands| {
            let quad = |i| Quad::new(corner(i).0, corner(i).1, 2.0, 1.0).color(color(i));
            commands.quads(&block(1, 1), (0..9000).map(quad))
        }));
        let triangles = root.scene.add(submitting(move |commands| {
            let vertex = |i, [x, y]: [f32; 2]| Vertex::new(corner(i).0 + x, corner(i).1 + y).color(color(i));
            let corners = (9000..SIDE * SIDE)
                .flat_map(|i| [[0.0, 0.0], [2.4, 0.5], [0.0, 1.0]].map(|at| vertex(i, at)));
            commands.triangles(&block(1, 1), &corners.collect::<Vec<_>>(), &(0..3000).collect::<Vec<_>>())
        }));
        let target = root.add_target(RenderTarget::new(SIDE, SIDE)?.with_ids());
        for _ in 0..2 {
            let picture = shoot(&mut root, target)?;
            let wrong = picture.pixels().iter().zip(0..).find(|(pixel, i)| **pixel != color(*i).to_bytes());
            assert_eq!(wrong, None, "{device}");
        }
        let owners = [vec![Some(quads); 9000], vec![Some(triangles); 1000]].concat();
        assert!(root.read_ids(target)?.pixels == owners, "{device}");

        let explanation = root.explain()?;
        assert_eq!(explanation.draws.len(), root.render_one_frame()?.draw_calls as usize);
        assert!(explanation.draws.len() >= (4 * 9000 + 5 * 1000) / TABLE_WIDTH as usize);
        assert!(explanation.draws[1..].iter().all(|draw| draw.reason == Reason::Split), "{explanation}");
    }
    Ok(())
}

#[test]
fn a_list_of_instances_that_fills_several_tables_is_drawn_in_full() -> Result<()> {
    for device in Device::present() {
        let mut root = cramped(&device).root()?;
        let dot = block(1, 1);
        let nodes: Vec<_> =
            (0..600).map(|x| Some(root.scene.add(dot.clone().at(x as f32, 0.0).color(GREEN)))).collect();
        let row = |y| tercet::Viewport::new().rect(0.0, y as f32 / 30.0, 1.0, 1.0 / 30.0);
        let target = root.add_target(
            (0..30).map(row).fold(RenderTarget::new(600, 30)?.with_ids(), RenderTarget::viewport),
        );
        assert_eq!(root.render_one_frame()?.draw_calls, 32, "{device}");
        assert!(
            root.read_pixels(target)?.pixels().iter().all(|&pixel| pixel == GREEN.to_bytes()),
            "{device}"
        );
        assert!(root.read_ids(target)?.pixels == nodes.repeat(30), "{device}");
    }
    Ok(())
}

#[test]
fn more_nodes_than_the_device_holds_are_an_error_and_a_smaller_scene_draws() -> Result<()> {
    for device in Device::present() {
        let mut root = cramped(&device).root()?;
        let (dot, target) = (block(1, 1), root.add_target(RenderTarget::new(1, 1)?));
        (0..TABLE_WIDTH).for_each(|_| _ = root.scene.add(dot.clone()));
        assert!(matches!(root.render_one_frame(), Err(EngineError::Limit { .. })), "{device}");
        root.scene = tercet::Scene::new();
        root.scene.add(dot.color(RED));
        assert_eq!(shoot(&mut root, target)?.pixels(), [RED.to_bytes()]);
    }
    Ok(())
}
