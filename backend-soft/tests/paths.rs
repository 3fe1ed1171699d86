//! The backend has several ways to the same picture. These tests hold them to each other.

use tercet_core::glam::Vec3;
use tercet_core::*;
use tercet_soft::{SimdCap, SoftOptions};

/// Three tiles high and two wide, with none of the last ones whole.
fn target() -> RenderTarget {
    RenderTarget::new(150, 141).unwrap().background(Color::BLACK)
}

fn draw(options: SoftOptions, target: RenderTarget, fill: impl Fn(&mut Scene)) -> FloatImage {
    let mut root = Root::new(options).unwrap();
    fill(&mut root.scene);
    let target = root.add_target(target);
    root.render_one_frame().unwrap();
    root.read(target).unwrap()
}

fn gradient() -> Texture {
    let texel = |x, y| [8 * x as u8, 8 * y as u8, 200, 255 - 4 * y as u8];
    Texture::new(Image::from_fn(30, 30, Alpha::Straight, texel).unwrap())
}

fn turned_clip() -> Node {
    Node::new().at(80.0, 70.0).turned(0.4).group(Group::clip_rect(-60.0, -40.0, 120.0, 80.0))
}

#[test]
fn every_thread_count_and_instruction_set_gives_the_same_bits() {
    let fill = |scene: &mut Scene| {
        let layer = scene.add(Node::new().group(Group::layer()).opacity(0.8));
        let (parents, image) = ([layer, scene.add_child(layer, turned_clip()).unwrap()], gradient());
        for i in 0..60 {
            let blend = [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen, Blend::Opaque][i % 5];
            let sprite = Sprite::new(&image).blend(blend).mipmaps(i % 7 == 0);
            let node = sprite.at(i as f32 * 2.3, i as f32 * 37.7 % 140.0).turned((i % 3) as f32);
            scene.add_child(parents[i % 2], node).unwrap();
        }
    };
    let targets: [fn() -> RenderTarget; 4] = [
        target,
        || target().multisampled(),
        || target().half_float(),
        || target().multisampled().half_float(),
    ];
    for target in targets {
        let best = draw(SoftOptions::default(), target(), fill);
        assert!(best.pixels.iter().filter(|pixel| pixel[2] > 0.1).count() > 5000);
        for (threads, (cap, name)) in (1..).zip(SimdCap::ALL) {
            assert!(
                draw(SoftOptions { threads: Some(threads), simd: Some(cap) }, target(), fill) == best,
                "{name}"
            );
        }
    }
}

#[test]
fn the_kernels_and_the_shader_cover_the_same_samples() {
    let white = Texture::new(Image::from_fn(21, 21, Alpha::Straight, |_, _| [255; 4]).unwrap());
    // A sprite with a material is shaded.
    let sprites = [Sprite::new(&white), Sprite::new(&white).material(Pass::unlit())];
    for filter in [Filter::Linear, Filter::Nearest] {
        let [kernels, shader] = sprites.each_ref().map(|sprite| {
            draw(SoftOptions::default(), target().multisampled(), |scene| {
                for i in 0..25 {
                    let (x, y) = (15.0 + (i % 5) as f32 * 30.125, 10.0 + (i / 5) as f32 * 30.125);
                    let angle = if i % 6 == 5 { 0.7 } else { 0.0 };
                    scene.add(sprite.clone().filter(filter).at(x, y).turned(angle));
                }
            })
        });
        for covered in [0.25, 0.5, 0.75, 1.0] {
            assert!(kernels.pixels.iter().any(|pixel| (pixel[0] - covered).abs() < 0.01), "{covered}");
        }
        assert!(kernels == shader, "{filter:?}");
    }
}

#[test]
fn the_stencil_outlasts_a_wave() {
    struct Crowd(QuadBatch);

    impl Renderable for Crowd {
        fn bounds(&self) -> Option<Aabb> {
            Aabb::around([Vec3::splat(-200.0), Vec3::splat(200.0)])
        }

        fn submit(&self, commands: &mut Commands) -> Result<()> {
            (0..1100).try_for_each(|_| commands.prebuilt(&self.0))
        }
    }

    let [alone, after_crowd] = [false, true].map(|is_crowded| {
        draw(SoftOptions::default(), target(), |scene| {
            let clip = scene.add(turned_clip());
            if is_crowded {
                // Over a million quads that cover nothing.
                let specks = QuadBatch::new(&Sprite::solid(1.0, 1.0), [Quad::new(0.0, 0.0, 0.0, 0.0); 1000]);
                scene.add_child(clip, Crowd(specks.unwrap())).unwrap();
            }
            scene.add_child(clip, Sprite::solid(300.0, 300.0)).unwrap();
        })
    });
    assert_eq!((alone.pixel(80, 70), alone.pixel(0, 0)), (Some([1.0; 4]), Some([0.0, 0.0, 0.0, 1.0])));
    assert!(alone == after_crowd);
}

#[test]
fn a_read_keeps_its_picture_when_the_target_changes_or_goes() {
    let mut root = Root::new(SoftOptions::default()).unwrap();
    let id = root.add_target(target());
    let reads = [Color::WHITE, Color::BLACK].map(|color| {
        root.target_mut(id).unwrap().background = Some(color);
        root.render_one_frame().unwrap();
        (root.start_read::<Image>(id).unwrap(), color)
    });
    root.remove_target(id).unwrap();
    root.render_one_frame().unwrap();
    for (read, color) in reads {
        assert!(root.finish_read(read).unwrap().pixels().iter().all(|&pixel| pixel == color.to_bytes()));
    }
}
