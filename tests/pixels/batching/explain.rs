//! Every reason that a draw can have, and every field that can differ.

use tercet::{Batching, Blend, Blocker, Cull, Depth, DrawReport, Explanation, Field, Group, IntoNode, Mesh};
use tercet::{
    Model, Node, Pass, Quad, QuadBatch, Reason, RenderTarget, Result, Root, Scene, Sprite, Viewport,
};

use crate::harness::art::*;
use crate::harness::on_one_backend;

fn explain(root: &mut Root, nodes: impl IntoIterator<Item = Node>) -> Result<Explanation> {
    root.scene = Scene::new();
    nodes.into_iter().for_each(|node| _ = root.scene.add(node));
    let target = root.add_target(RenderTarget::new(64, 64)?);
    let explanation = root.explain()?;
    assert_eq!(explanation.draws.len(), root.render_one_frame()?.draw_calls as usize, "{explanation}");
    root.remove_target(target)?;
    Ok(explanation)
}

fn last(root: &mut Root, nodes: impl IntoIterator<Item = Node>) -> Result<DrawReport> {
    Ok(explain(root, nodes)?.draws.pop().expect("something is drawn"))
}

fn dot(blend: Blend, x: f32) -> Node {
    Sprite::solid(2.0, 2.0).blend(blend).at(x, 1.0)
}

fn names(draw: &DrawReport) -> Vec<&str> {
    draw.nodes.iter().filter_map(|node| node.name.as_deref()).collect()
}

#[test]
fn each_field_is_named_alone_with_its_advice() {
    let (quad, image) = (Mesh::quad(), noise(4, 4, 1));
    let mesh = |pass: Pass| Model::new(&quad, pass).at(8.0, 8.0).scaled(4.0);
    let (solid, sprite) = (|| mesh(Pass::unlit()), || Sprite::new(&image));
    let cases = [
        (Field::Mesh, solid(), Model::new(&Mesh::cube(), Pass::unlit()).at(8.0, 8.0)),
        (Field::Shader, sprite().into_node(), sprite().material(swizzled("gbra")).into_node()),
        (Field::Shader, sprite().into_node(), sprite().material(Pass::unlit()).into_node()),
        (Field::Texture, solid(), mesh(Pass::unlit().texture(&image))),
        (Field::Uniforms, solid(), mesh(Pass::unlit().color(RED))),
        (Field::Blend, sprite().into_node(), sprite().blend(Blend::Screen).into_node()),
        (Field::Depth, solid(), mesh(Pass::unlit().depth(Depth::Test))),
        (Field::Cull, solid(), mesh(Pass::unlit().cull(Cull::None))),
        (Field::Winding, solid(), solid().scaled_3d([-4.0, 4.0, 4.0])),
        (Field::Mipmaps, sprite().into_node(), sprite().mipmaps(true).into_node()),
        (Field::Clip, sprite().into_node(), sprite().group(Group::clip_rect(0.0, 0.0, 1.0, 1.0))),
    ];
    on_one_backend(|root| {
        for (field, first, second) in cases.clone() {
            let draw = last(root, [first, second])?;
            assert_eq!((&draw.differences[..], &draw.reason), (&[field][..], &Reason::Unlike));
            assert!(draw.why().contains(field.name()), "{}", draw.why());
            assert_eq!(draw.advice().as_deref(), Some(field.advice()));
        }
        Ok(())
    });
}

#[test]
fn the_blocker_is_named_and_moving_clear_of_it_removes_the_break() {
    on_one_backend(|root| {
        let nodes = |x| {
            [
                (Blend::Alpha, 1.0, "a"),
                (Blend::Screen, 9.0, "b"),
                (Blend::Screen, 20.0, "c"),
                (Blend::Alpha, x, "d"),
            ]
            .map(|(blend, x, name)| dot(blend, x).named(name))
        };
        let blocked = explain(root, nodes(10.0))?;
        assert_eq!(blocked.draws.iter().map(names).collect::<Vec<_>>(), [&["a"][..], &["b", "c"], &["d"]]);
        assert_eq!((&blocked.draws[0].reason, blocked.draws[0].advice()), (&Reason::First, None));
        let Reason::Blocked { draw: 0, blocker: Some(Blocker { node, draw: 1 }) } = &blocked.draws[2].reason
        else {
            panic!("{blocked}")
        };
        assert_eq!(Some(node.id), root.scene.find("b"));
        assert!(blocked.to_string().contains(r#""d" could join draw 0, but it overlaps "b" of draw 1"#));
        assert!(blocked.to_string().contains(r#"move it clear of "b""#));

        let clear = explain(root, nodes(11.0))?;
        assert_eq!(clear.draws.iter().map(names).collect::<Vec<_>>(), [["a", "d"], ["b", "c"]]);
        Ok(())
    });
}

#[test]
fn the_limits_of_the_search_are_told_apart() {
    on_one_backend(|root| {
        let large = (0..9).map(|seed| Sprite::new(noise(257, 1, seed)).at(0.0, 5.0));
        let full = last(root, large)?;
        assert_eq!(
            (&full.reason, &full.differences[..]),
            (&Reason::SlotsFull { draw: 0 }, &[Field::Texture][..])
        );

        let crowd = std::iter::repeat_n(dot(Blend::Screen, 9.0), 4097);
        let far =
            last(root, [dot(Blend::Alpha, 1.0)].into_iter().chain(crowd).chain([dot(Blend::Alpha, 1.0)]))?;
        assert_eq!(far.reason, Reason::TooFar { draw: 0 });

        let kind = |i: u8| {
            let material = Pass::unlit().color(tercet::Color::gray(f32::from(i) / 8.0));
            Sprite::solid(2.0, 2.0).material(material).at(1.0 + 2.0 * f32::from(i), 1.0)
        };
        let close = last(root, [0, 1, 2, 3, 4, 5, 6, 1].map(kind))?;
        assert_eq!(close.reason, Reason::Blocked { draw: 1, blocker: None });
        assert!([full, far, close].iter().all(|draw| draw.advice().is_some()));
        Ok(())
    });
}

#[test]
fn the_mode_is_blamed_where_auto_would_join() {
    on_one_backend(|root| {
        for mode in [Batching::Consecutive, Batching::Off] {
            root.set_batching(mode);
            let alike = dot(Blend::Alpha, 1.0);
            let draw = last(root, [alike.clone(), dot(Blend::Screen, 9.0), alike])?;
            assert_eq!(draw.reason, Reason::Mode { draw: 0, mode });
            assert_eq!(draw.advice().as_deref(), Some("use auto batching"));
        }
        root.set_batching(Batching::Consecutive);
        let draw = last(root, [1, 2].map(|seed| Sprite::new(noise(4, 4, seed)).into_node()))?;
        assert_eq!(draw.differences, [Field::Texture]);
        assert!(draw.advice().is_some_and(|advice| advice.starts_with("use auto batching")));
        Ok(())
    });
}

#[test]
fn prebuilt_and_unbatched_commands_are_alone() {
    on_one_backend(|root| {
        let (paint, quad) = (Sprite::solid(1.0, 1.0), Quad::new(0.0, 0.0, 4.0, 4.0));
        let batch = QuadBatch::new(&paint, [quad])?;
        let alone = submitting(move |commands| {
            commands.prebuilt(&batch)?;
            commands.unbatched(|commands| commands.quads(&paint, [quad]))
        });
        let nodes = [dot(Blend::Alpha, 20.0), alone.into_node(), dot(Blend::Alpha, 30.0)];
        let draws = explain(root, nodes)?.draws;
        let found: Vec<_> = draws.into_iter().map(|draw| (draw.reason, draw.nodes.len())).collect();
        assert_eq!(found, [(Reason::First, 2), (Reason::Alone, 1), (Reason::Alone, 1)]);
        Ok(())
    });
}

#[test]
fn draws_are_numbered_across_layers_viewports_and_targets_as_they_are_issued() {
    on_one_backend(|root| {
        let clip = root.scene.add(slab([0, 0, 9, 9]).group(Group::clip_shape()));
        let layer = root.scene.add_child(clip, dot(Blend::Alpha, 4.0).group(Group::layer()))?;
        for blend in [Blend::Screen, Blend::Alpha] {
            root.scene.add_child(layer, dot(blend, 0.0))?;
        }
        let late = root.add_target(RenderTarget::new(16, 16)?.with_ids());
        root.target_mut(late)?.priority = 9;
        let early = root
            .add_target(RenderTarget::new(16, 16)?.viewport(Viewport::new().z(1)).viewport(Viewport::new()));

        let draws = root.explain()?.draws;
        assert_eq!(draws.len(), 18);
        for (view, (draws, shown)) in draws.chunks(6).zip([(early, 1), (early, 0), (late, 0)]).enumerate() {
            assert!(draws.iter().all(|draw| (draw.target, draw.viewport) == shown));
            let kinds: Vec<_> = draws.iter().map(|draw| draw.kind).collect();
            assert_eq!(kinds, ["sprites", "sprites", "sprites", "clip shape", "sprites", "clip reset"]);
            let Reason::Blocked { draw, blocker: Some(blocker) } = &draws[2].reason else {
                panic!("{draws:?}")
            };
            assert_eq!((*draw, blocker.draw), (6 * view, 6 * view + 1));
        }
        Ok(())
    });
}

#[test]
fn a_report_escapes_names_and_shortens_long_lists() {
    on_one_backend(|root| {
        let report = explain(root, (0..10).map(|i| dot(Blend::Alpha, 1.0).named(format!("\u{1b}[2J{i}"))))?;
        let (short, long) = (report.to_string(), format!("{report:#}"));
        assert!(short.starts_with("1 draw call\n") && short.contains("and 2 more") && !short.contains("J9"));
        assert!(long.contains("J9") && !long.contains('\u{1b}'));
        Ok(())
    });
}
