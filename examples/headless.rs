//! Draws to a PNG file, with no window, display or GPU needed.

use tercet::prelude::*;

fn main() -> tercet::Result<()> {
    let mut root = Root::new(Backend::Auto)?;
    let (sphere, glossy) = (Mesh::sphere(), Material::new(Pass::phong().highlight(Color::gray(0.6), 60.0)));
    for (x, z) in (0..25).map(|index| ((index % 5) as f32, (index / 5) as f32)) {
        let color = Color::rgb(0.2 + x / 5.0, 0.45, 1.0 - z / 5.0);
        root.scene.add(Model::new(&sphere, &glossy).at_3d([1.2 * x, 0.0, 1.2 * z]).color(color));
    }
    root.scene.add(Light::directional(Color::WHITE).looking_at([-1.0, -3.0, -2.0]));
    let eye = root.scene.add(Camera::perspective(0.6).at_3d([8.0, 6.0, 10.0]).looking_at([2.7, -0.4, 2.7]));

    let target = RenderTarget::new(960, 540)?.multisampled().background(Color::gray(0.1));
    let target = root.add_target(target.viewport(Viewport::new().camera(eye)));
    let stats = root.render_one_frame()?;

    let path = std::env::args_os().nth(1).unwrap_or("spheres.png".into());
    save_png(&path, &root.read_pixels(target)?)?;
    println!("{}: {} spheres in {} draw call", path.display(), stats.visible, stats.draw_calls);
    Ok(())
}
