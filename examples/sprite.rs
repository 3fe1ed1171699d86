//! A turning sprite. To load its picture from a file, use `Assets::new().texture(path)?`.

use tercet::{Alpha, prelude::*};

fn main() -> tercet::Result<()> {
    let mut root = Root::new(Backend::Auto)?;
    let picture = Image::from_fn(256, 256, Alpha::Straight, |x, y| [x as u8, y as u8, (x ^ y) as u8, 255])?;
    let sprite = root.scene.add(Sprite::new(Texture::new(picture)).at(480.0, 270.0));
    root.run("A sprite", |frame| {
        frame.root.scene.node_mut(sprite)?.rotate(frame.dt);
        Ok(())
    })
}
