//! Turns a group into stretches: a scissor, stencil draws around its contents, or a layer.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec4};

use super::{Band, Clip, Filling, Item, RenderQueue, Stretch};
use crate::command::{Command, PlacedGroup};
use crate::render_system::Stencil;
use crate::scene::{CUSTOM, NONE};
use crate::{Blend, Error, Filter, Group, Quad, Rect, Result, Scene, Sprite};

pub(super) struct GroupItem {
    node: u32,
    placed: PlacedGroup,
    /// Its commands, if a renderable submitted it; otherwise it holds the node's subtree.
    commands: Option<Range<usize>>,
}

impl RenderQueue {
    pub(super) fn group_of(&self, scene: &Scene, item @ Item { node, what }: Item) -> Option<GroupItem> {
        if what == Item::GROUP {
            let placed = PlacedGroup {
                group: scene.groups[&node],
                transform: scene.world(node),
                color: scene.world_color(node),
            };
            return Some(GroupItem { node, placed, commands: None });
        }
        let index = item.command()?;
        match self.recorder.commands[index] {
            Command::Group { placed, end } => {
                Some(GroupItem { node, placed, commands: Some(index + 1..end) })
            }
            Command::Draw(_) => None,
        }
    }

    pub(super) fn add_group(
        &mut self,
        filling: &mut Filling,
        mut group: GroupItem,
        clip: Clip,
    ) -> Result<()> {
        if filling.depth == Group::MAX_DEPTH {
            return Err(Error::Limit {
                what: "nested groups",
                found: filling.depth + 1,
                limit: Group::MAX_DEPTH,
            });
        }
        filling.depth += 1;
        match group.placed.group {
            Group::Layer { blend } => self.add_layer(filling, group, blend, clip),
            Group::ClipRect { min, max, inverted } => {
                self.add_rect_clip(filling, group, [min, max], inverted, clip)
            }
            Group::ClipShape { alpha_threshold, inverted } => {
                let shape = self.take_shape(filling, &mut group)?;
                self.add_stencil_clip(filling, group, (shape, alpha_threshold), inverted, clip)
            }
        }?;
        filling.depth -= 1;
        Ok(())
    }

    fn add_contents(&mut self, filling: &mut Filling, group: &GroupItem, clip: Clip) -> Result<()> {
        let Some(commands) = &group.commands else {
            return self.add_runs(filling, filling.scene.order.queue(Some(group.node)), clip);
        };
        for band in Band::SPATIAL.into_iter().chain([Band::Flat]) {
            let start = self.items.len();
            self.add_commands(filling.scene, group.node, commands.clone(), band);
            self.arrange(filling, band, start, clip, false)?;
        }
        Ok(())
    }

    fn add_rect_clip(
        &mut self,
        filling: &mut Filling,
        group: GroupItem,
        [min, max]: [Vec2; 2],
        inverted: bool,
        clip: Clip,
    ) -> Result<()> {
        let quad = Quad::between([min.x, max.y.max(min.y), max.x.max(min.x), min.y]);
        let corners = quad.corners.map(|corner| group.placed.transform.transform_point3(corner));
        if let Some(area) = filling.view.upright_area(corners).filter(|_| !inverted) {
            let scissor = clip.scissor.intersect(area);
            return if scissor.is_empty() {
                Ok(())
            } else {
                self.add_contents(filling, &group, Clip { scissor, ..clip })
            };
        }
        let white = self.white();
        let shape =
            self.add_own_commands(filling, group.node, (group.placed.transform, Vec4::ONE), |commands| {
                commands.quads(&white, [quad])
            })?;
        self.add_stencil_clip(filling, group, (shape, 0.0), inverted, clip)
    }

    /// The items of a clip's shape: the node's own content, or the group's first command.
    fn take_shape(&mut self, filling: &mut Filling, group: &mut GroupItem) -> Result<Range<usize>> {
        let (node, start) = (group.node, self.items.len());
        let commands = match (&mut group.commands, filling.scene.drawn[node as usize]) {
            (Some(commands), _) => {
                let second = self.recorder.outermost(commands.clone()).nth(1).unwrap_or(commands.end);
                std::mem::replace(&mut commands.start, second)..second
            }
            (None, CUSTOM) => self.record(filling, node)?,
            (None, drawable) => {
                self.items.extend((drawable != NONE).then_some(Item { node, what: drawable }));
                0..0
            }
        };
        let draws = commands.filter(|&index| matches!(self.recorder.commands[index], Command::Draw(_)));
        self.items.extend(draws.map(|index| Item::of_command(node, index)));
        Ok(start..self.items.len())
    }

    /// The stencil counts the clips around each sample. It is raised where the contents may show, and lowered
    /// again after them, so later siblings get the outer clip back.
    fn add_stencil_clip(
        &mut self,
        filling: &mut Filling,
        group: GroupItem,
        (shape, threshold): (Range<usize>, f32),
        inverted: bool,
        outer: Clip,
    ) -> Result<()> {
        let raised = if inverted {
            outer.scissor
        } else {
            self.area_of(filling, shape.clone()).intersect(outer.scissor)
        };
        if raised.is_empty() {
            return Ok(());
        }
        let white = self.white();
        let cover =
            self.add_own_commands(filling, group.node, (Affine3A::IDENTITY, Vec4::ONE), |commands| {
                commands.screen_quad(&white, None, raised)
            })?;

        let inner = Clip { stencil: Stencil::Inside, level: outer.level + 1, ..outer };
        let (raise, lower) =
            (Clip { stencil: Stencil::Raise, ..outer }, Clip { stencil: Stencil::Lower, ..inner });
        let stretch = |items: &Range<usize>, clip, threshold: f32| Stretch {
            items: items.clone(),
            pass: None,
            clip: Clip { threshold: threshold.to_bits(), ..clip },
        };
        match inverted {
            true => self.open.extend([stretch(&cover, raise, 0.0), stretch(&shape, lower, threshold)]),
            false => self.open.push(stretch(&shape, raise, threshold)),
        }
        self.add_contents(filling, &group, inner)?;
        self.open.push(stretch(&cover, lower, 0.0));
        Ok(())
    }

    /// A layer's texture covers only its contents, so a small one is cheap.
    fn add_layer(&mut self, filling: &mut Filling, group: GroupItem, blend: Blend, clip: Clip) -> Result<()> {
        let first_open = self.open.len();
        self.add_contents(filling, &group, Clip { stencil: Stencil::Off, level: 0, ..clip })?;
        let area_of =
            |stretch: &Stretch| self.area_of(filling, stretch.items.clone()).intersect(stretch.clip.scissor);
        let area = self.open[first_open..].iter().map(area_of).fold(Rect::default(), Rect::union);
        if area.is_empty() {
            self.open.truncate(first_open);
            return Ok(());
        }
        let texture = self.layer_pool.take(area, filling.target);
        // The texture is larger than the contents, so where it is empty it must change nothing.
        let blend = if blend == Blend::Opaque { Blend::Alpha } else { blend };
        let paint = Sprite::new(&texture).filter(Filter::Nearest).blend(blend);
        self.close_layer(first_open, area, Some(texture));
        let items = self.add_own_commands(
            filling,
            group.node,
            (Affine3A::IDENTITY, group.placed.color),
            |commands| commands.screen_quad(&paint, Some(Rect { x: 0, y: 0, ..area }), area),
        )?;
        self.open.push(Stretch { items, pass: None, clip });
        Ok(())
    }

    fn area_of(&self, filling: &Filling, items: Range<usize>) -> Rect {
        let inspect = self.inspector(filling.scene, filling.view);
        self.items[items].iter().map(|&item| inspect.area(item)).fold(Rect::default(), Rect::union)
    }

    fn white(&mut self) -> Sprite {
        self.white.get_or_insert_with(|| Sprite::solid(1.0, 1.0)).clone()
    }
}
