//! Sampler states that Vulkan has no direct name for.

use tercet_core::{Alpha, Filter, Image, IntoNode, Mesh, Model, Pass, RenderTarget, Root, Sampler, Texture};

#[test]
fn a_sampler_without_mipmaps_still_tells_minifying_from_magnifying() {
    let Some(_) = super::open() else { return };
    let mut root = Root::new(super::validating()).unwrap();
    let stripes = Image::from_fn(2, 2, Alpha::Straight, |x, _| [200 * x as u8, 0, 0, 255]).unwrap();
    let sampler = Sampler { minify: Filter::Linear, ..Sampler::NEAREST };
    let quad = Model::new(&Mesh::quad(), Pass::unlit().texture_with(&Texture::new(stripes), sampler));
    root.scene.add(quad.clone().at(0.5, 0.5));
    root.scene.add(quad.at(3.0, 0.5).scaled(4.0));

    let target = root.add_target(RenderTarget::new(5, 1).unwrap());
    root.render_one_frame().unwrap();
    let reds: Vec<_> = root.read_pixels(target).unwrap().pixels().iter().map(|pixel| pixel[0]).collect();
    assert_eq!(reds, [100, 0, 0, 200, 200]);
}
