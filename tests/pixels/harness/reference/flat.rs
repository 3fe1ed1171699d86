//! Sprites in the 2D view.

use tercet::glam::{Affine2, BVec2, Vec2, Vec4};
use tercet::{Blend, Color, Filter, IntoNode, Material, Node, Rect, RenderTarget, Result, Root, Sprite};
use tercet::{SpriteFrame, Texture, Wrap};

use super::{Subject, Texels, blended, premultiplied, stored};

/// A sprite and its node.
#[derive(Clone)]
pub struct Card {
    pub frame: SpriteFrame,
    /// What the frame shows, upright and premultiplied.
    pub texels: Texels,
    /// From the untrimmed centre to the trimmed one.
    pub offset: Vec2,
    pub anchor: Vec2,
    pub flip: BVec2,
    pub filter: Filter,
    pub blend: Blend,
    pub color: Color,
    pub position: Vec2,
    pub angle: f32,
    pub scale: Vec2,
}

impl Card {
    pub fn new(texture: &Texture) -> Self {
        let (width, height) = texture.size();
        Self::of_frame(texture, Rect::new(0, 0, width, height), false)
    }

    pub fn of_frame(texture: &Texture, area: Rect, rotated: bool) -> Self {
        let texels = Texels::of(texture).cropped(area).premultiplied();
        Self {
            frame: SpriteFrame::new(texture, area, rotated).unwrap(),
            texels: if rotated { texels.turned_counter_clockwise() } else { texels },
            offset: Vec2::ZERO,
            anchor: Vec2::splat(0.5),
            flip: BVec2::FALSE,
            filter: Filter::Linear,
            blend: Blend::Alpha,
            color: Color::WHITE,
            position: Vec2::ZERO,
            angle: 0.0,
            scale: Vec2::ONE,
        }
    }

    pub fn trimmed_from(self, size: Vec2, offset: Vec2) -> Self {
        Self { frame: self.frame.trimmed_from(size, offset), offset, ..self }
    }

    pub fn nearest(self) -> Self {
        Self { filter: Filter::Nearest, ..self }
    }

    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: Vec2::new(x, y), ..self }
    }

    pub fn sprite(&self) -> Sprite {
        let sprite = Sprite::new(&self.frame).anchor(self.anchor.x, self.anchor.y);
        sprite.flip_x(self.flip.x).flip_y(self.flip.y).filter(self.filter).blend(self.blend)
    }

    /// Gives any content this card's transform and colour.
    pub fn place(&self, content: impl IntoNode) -> Node {
        let node = content.at(self.position.x, self.position.y).turned(self.angle);
        node.scaled_3d(self.scale.extend(1.0)).color(self.color)
    }

    pub fn node(&self) -> Node {
        self.place(self.sprite())
    }

    pub fn transform(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, self.angle, self.position)
    }

    /// The colour after it is drawn over `below`, at a point of its parent's space.
    pub fn over(&self, below: Vec4, point: Vec2) -> Vec4 {
        let local = self.transform().inverse().transform_point2(point);
        let from_center = local + (self.anchor - 0.5) * self.frame.size();
        let in_frame = Vec2::select(self.flip, -from_center, from_center) - self.offset;
        let uv = 0.5 + in_frame * Vec2::new(1.0, -1.0) / self.texels.size();
        if !(uv.cmpge(Vec2::ZERO) & uv.cmplt(Vec2::ONE)).all() {
            return below;
        }
        let texel = self.texels.sample(uv, self.filter, [Wrap::Clamp; 2]);
        blended(self.blend, texel * premultiplied(self.color), below)
    }
}

/// Cards drawn in order.
#[derive(Clone)]
pub struct Flat {
    pub size: (u32, u32),
    pub background: Color,
    pub cards: Vec<Card>,
    /// A material for every card, which must not change how it looks.
    pub material: Option<Material>,
}

impl Flat {
    pub fn new(width: u32, height: u32, background: Color, cards: impl IntoIterator<Item = Card>) -> Self {
        Self { size: (width, height), background, cards: cards.into_iter().collect(), material: None }
    }

    /// Cards moved to the cells of a table of eight columns.
    pub fn table(cell: u32, background: Color, cards: impl IntoIterator<Item = Card>) -> Self {
        let center = |index: u32| {
            Vec2::new((index % 8 * cell + cell / 2) as f32, (index / 8 * cell + cell / 2) as f32)
        };
        let moved =
            cards.into_iter().zip(0..).map(|(card, i)| Card { position: card.position + center(i), ..card });
        let cards: Vec<_> = moved.collect();
        Self::new(8 * cell, cards.len().div_ceil(8) as u32 * cell, background, cards)
    }

    /// Itself, and then the same through a shader, since a backend may draw stock sprites by its own means.
    pub fn and_shaded(self) -> [Self; 2] {
        let shader = tercet::Shader::new(tercet::shader::UNLIT).unwrap();
        [self.clone(), Self { material: Some(tercet::Pass::shader(&shader).into()), ..self }]
    }
}

impl Subject for Flat {
    fn stage(&self, root: &mut Root) -> Result<RenderTarget> {
        for card in &self.cards {
            root.scene.add(card.place(self.material.iter().fold(card.sprite(), Sprite::material)));
        }
        Ok(RenderTarget::new(self.size.0, self.size.1)?.background(self.background))
    }

    fn color_at(&self, point: Vec2) -> Vec4 {
        let point = Vec2::new(point.x, self.size.1 as f32 - point.y);
        let near = self.cards.iter().filter(|card| {
            let reach = card.frame.size() * (card.anchor.abs() + 1.0) * card.scale;
            card.position.distance_squared(point) < reach.length_squared()
        });
        near.fold(stored(premultiplied(self.background)), |below, card| card.over(below, point))
    }
}
