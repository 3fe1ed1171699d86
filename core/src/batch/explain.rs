//! Why each draw call could not join the one before it, and what would let it.

use std::fmt;

use super::{Batch, Batcher, Batching, Cause, Key};
use crate::queue::{Inspector, Item};
use crate::render_system::Stencil;
use crate::scene::{DrawState, Geometry};
use crate::{NodeId, Scene, TargetId};

/// Every draw call of a frame, in the order that they were issued. It prints as a report.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The draws. Their numbers are their places here, from 0.
    pub draws: Vec<DrawReport>,
}

/// One draw call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawReport {
    /// The target that it is for.
    pub target: TargetId,
    /// The viewport's place among the target's.
    pub viewport: usize,
    /// What it draws: `sprites`, `meshes`, `clip shape` or `clip reset`.
    pub kind: &'static str,
    /// The nodes in it, in order.
    pub nodes: Vec<NodeLabel>,
    /// What differs from the draw before it, in the same pass.
    pub differences: Vec<Field>,
    /// Why its first node joined no earlier draw.
    pub reason: Reason,
}

/// A node, as a report names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeLabel {
    /// Its handle.
    pub id: NodeId,
    /// Its name, if it has one.
    pub name: Option<String>,
}

/// Something that must be equal throughout a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`name` and `advice` say what each one is")]
pub enum Field {
    Mesh,
    Shader,
    Texture,
    Uniforms,
    Blend,
    Depth,
    Cull,
    Winding,
    Mipmaps,
    Clip,
}

/// Why a node started a draw. `draw` is the number of the latest earlier one that is of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are described above")]
pub enum Reason {
    /// It is the first of a viewport or of a layer.
    First,
    /// It differs from every earlier draw.
    Unlike,
    /// It would have to move beneath something that it overlaps.
    Blocked { draw: usize, blocker: Option<Blocker> },
    /// That draw has no texture slot left.
    SlotsFull { draw: usize },
    /// So many nodes lie between that checking them would cost more than the draw.
    TooFar { draw: usize },
    /// The batching mode does not let it join.
    Mode { draw: usize, mode: Batching },
    /// It is a prebuilt batch, or a command that opted out of batching.
    Alone,
    /// It is the rest of the draw before, which filled one of the device's buffers.
    Split,
}

/// What stands between a node and the draw that it could join.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocker {
    /// The node that it overlaps.
    pub node: NodeLabel,
    /// The number of the draw that holds that node.
    pub draw: usize,
}

impl Field {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        self.texts().0
    }

    /// What would make it equal.
    pub fn advice(self) -> &'static str {
        self.texts().1
    }

    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Mesh => ("mesh", "share one mesh (sprites and meshes never share a draw)"),
            Self::Shader => ("shader", "use one shader for both"),
            Self::Texture => ("texture", "use one texture and sampler for both, such as an atlas"),
            Self::Uniforms => ("uniforms", "give the materials equal values, and tint the nodes instead"),
            Self::Blend => ("blend", "use one blend (in auto mode, sprites may mix alpha and add)"),
            Self::Depth => ("depth", "use the depth buffer in the same way"),
            Self::Cull => ("cull", "cull the same faces"),
            Self::Winding => ("winding", "mirror the mesh itself rather than with a negative scale"),
            Self::Mipmaps => ("mipmaps", "ask for mipmaps on both sprites or on neither"),
            Self::Clip => ("clip", "put both under the same clip"),
        }
    }
}

impl DrawReport {
    /// The reason as a sentence.
    pub fn why(&self) -> String {
        let fields = self.differences.iter().map(|field| field.name()).collect::<Vec<_>>().join(", ");
        let differs = if fields.is_empty() {
            String::new()
        } else {
            format!("differs from the draw before in {fields}; ")
        };
        let first = self.nodes.first().map(ToString::to_string).unwrap_or_default();
        differs
            + &match &self.reason {
                Reason::First => "it is the first draw of its pass".into(),
                Reason::Unlike => "no earlier draw is like it".into(),
                Reason::Blocked { draw, blocker: Some(Blocker { node, draw: holder }) } => {
                    format!("{first} could join draw {draw}, but it overlaps {node} of draw {holder}")
                }
                Reason::Blocked { draw, blocker: None } => {
                    format!(
                        "{first} could join draw {draw}, but it lies too close to later draws to tell them apart"
                    )
                }
                Reason::SlotsFull { draw } => {
                    format!("draw {draw} has no slot left for the texture of {first}")
                }
                Reason::TooFar { draw } => format!("draw {draw} is like it, but too many nodes lie between"),
                Reason::Mode { draw, mode: Batching::Off } => {
                    format!("draw {draw} is like it, but batching is off")
                }
                Reason::Mode { draw, .. } => {
                    format!("draw {draw} is like it, but only neighbours join in this mode")
                }
                Reason::Alone => "it is prebuilt, or opted out of batching".into(),
                Reason::Split => "the draw before it filled a buffer".into(),
            }
    }

    /// What would remove the break, if anything can.
    pub fn advice(&self) -> Option<String> {
        let make_equal = self.differences.iter().map(|field| field.advice()).collect::<Vec<_>>().join("; ");
        let alike = self.differences == [Field::Texture] && self.kind == "sprites";
        Some(match &self.reason {
            Reason::First | Reason::Split => return None,
            Reason::Unlike if self.kind.starts_with("clip") => {
                "an upright rectangle clips with no draws".into()
            }
            Reason::Unlike if alike => format!("use auto batching, or {make_equal}"),
            Reason::Unlike => Some(make_equal).filter(|advice| !advice.is_empty())?,
            Reason::Blocked { blocker: Some(Blocker { node, .. }), .. } => {
                format!("move it clear of {node}, or order it before that node; or {make_equal}")
            }
            Reason::Blocked { .. } | Reason::TooFar { .. } => {
                "order the nodes that are alike next to each other".into()
            }
            Reason::SlotsFull { .. } => "pack the large textures into fewer atlases".into(),
            Reason::Mode { .. } => "use auto batching".into(),
            Reason::Alone => "submit it as ordinary quads or triangles".into(),
        })
    }

    /// Renumbers the draws that it refers to.
    pub(crate) fn renumber(&mut self, number: impl Fn(usize) -> usize) {
        if let Reason::Blocked { blocker: Some(Blocker { draw, .. }), .. } = &mut self.reason {
            *draw = number(*draw);
        }
        if let Reason::Blocked { draw, .. }
        | Reason::SlotsFull { draw }
        | Reason::TooFar { draw }
        | Reason::Mode { draw, .. } = &mut self.reason
        {
            *draw = number(*draw);
        }
    }
}

/// A name is quoted and escaped, so it cannot drive a terminal.
impl fmt::Display for NodeLabel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name:?}"),
            None => write!(f, "#{}", self.id.index()),
        }
    }
}

/// The alternate form, `{:#}`, lists every node rather than the first few of each draw.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = if f.alternate() { usize::MAX } else { 8 };
        write!(f, "{} draw call{}", self.draws.len(), if self.draws.len() == 1 { "" } else { "s" })?;
        for (number, draw) in self.draws.iter().enumerate() {
            let nodes = draw.nodes.iter().take(shown).map(ToString::to_string).collect::<Vec<_>>().join(", ");
            write!(f, "\n\ndraw {number}: {}, viewport {}\n  nodes: {nodes}", draw.kind, draw.viewport)?;
            if draw.nodes.len() > shown {
                write!(f, " and {} more", draw.nodes.len() - shown)?;
            }
            write!(f, "\n  why:   {}", draw.why())?;
            draw.advice().map_or(Ok(()), |advice| write!(f, "\n  fix:   {advice}"))?;
        }
        Ok(())
    }
}

impl Batcher {
    /// A report on each batch of the last run, which was tracking. The numbers in them are those of batches.
    pub fn explain(
        &self,
        inspect: Inspector,
        target: TargetId,
        viewport: usize,
    ) -> impl Iterator<Item = DrawReport> {
        self.batches.iter().enumerate().map(move |(number, batch)| {
            let mut nodes: Vec<_> = self
                .members_of(number as u32..number as u32 + 1)
                .iter()
                .map(|member| member.1.node)
                .collect();
            nodes.dedup();
            let reason = match batch.cause {
                _ if number == 0 => Reason::First,
                Cause::Unlike if is_rest_of(&self.batches[number - 1], batch) => Reason::Split,
                Cause::Unlike => Reason::Unlike,
                Cause::Alone => Reason::Alone,
                Cause::Mode(draw) => Reason::Mode { draw: draw as usize, mode: self.mode },
                Cause::TooFar(draw) => Reason::TooFar { draw: draw as usize },
                Cause::SlotsFull(draw) => Reason::SlotsFull { draw: draw as usize },
                Cause::Blocked(draw) => Reason::Blocked {
                    draw: draw as usize,
                    blocker: self.blocker(inspect, batch, draw + 1..number as u32),
                },
            };
            DrawReport {
                target,
                viewport,
                kind: match (batch.key.clip.stencil, &state(inspect.scene, batch).geometry) {
                    (Stencil::Lower, _)
                        if inspect.command(batch.first).is_some_and(|command| command.is_on_screen()) =>
                    {
                        "clip reset"
                    }
                    (Stencil::Raise | Stencil::Lower, _) => "clip shape",
                    (_, Geometry::Sprites { .. }) => "sprites",
                    (_, Geometry::Mesh(_)) => "meshes",
                },
                nodes: nodes.into_iter().map(|node| label(inspect.scene, node)).collect(),
                differences: self.batches[..number]
                    .last()
                    .map_or_else(Vec::new, |before| differences(inspect.scene, before, batch)),
                reason,
            }
        })
    }

    pub fn members_of(&self, batches: std::ops::Range<u32>) -> &[(u32, Item, u32)] {
        let [start, end] =
            [batches.start, batches.end].map(|batch| self.members.partition_point(|member| member.0 < batch));
        &self.members[start..end]
    }

    /// The topmost node of some batches that the first item of a later one overlaps.
    fn blocker(&self, inspect: Inspector, blocked: &Batch, batches: std::ops::Range<u32>) -> Option<Blocker> {
        let area = inspect.area(blocked.first).intersect(blocked.key.clip.scissor);
        let overlaps = |&&(batch, item, _): &&(u32, Item, u32)| {
            !inspect
                .area(item)
                .intersect(self.batches[batch as usize].key.clip.scissor)
                .intersect(area)
                .is_empty()
        };
        let &(draw, item, _) = self.members_of(batches).iter().rev().find(overlaps)?;
        Some(Blocker { node: label(inspect.scene, item.node), draw: draw as usize })
    }
}

/// Whether only the table that holds their pieces keeps two batches apart.
fn is_rest_of(before: &Batch, batch: &Batch) -> bool {
    !before.alone && Key { table: batch.key.table, ..before.key } == batch.key
}

fn label(scene: &Scene, node: u32) -> NodeLabel {
    let id = scene.id(node);
    NodeLabel { id, name: scene.node(id).ok().and_then(|node| node.name()).map(String::from) }
}

fn state<'a>(scene: &'a Scene, batch: &Batch) -> &'a DrawState {
    scene.drawables.states.get(batch.key.state).0
}

fn differences(scene: &Scene, before: &Batch, batch: &Batch) -> Vec<Field> {
    let (a, b) = (state(scene, before), state(scene, batch));
    let (own_a, own_b) = (before.key.own_texture.unzip(), batch.key.own_texture.unzip());
    let both_sprites =
        matches!((&a.geometry, &b.geometry), (Geometry::Sprites { .. }, Geometry::Sprites { .. }));
    let both_meshes = matches!((&a.geometry, &b.geometry), (Geometry::Mesh(_), Geometry::Mesh(_)));
    let same_shader = a.pass.shading == b.pass.shading;
    let textures = (both_sprites && (own_a.0 != own_b.0 || matches!(batch.cause, Cause::SlotsFull(_))))
        || (both_meshes && a.pass.texture != b.pass.texture)
        || (same_shader && a.pass.maps != b.pass.maps);
    let uniforms = bytemuck::bytes_of(&a.pass.block) != bytemuck::bytes_of(&b.pass.block)
        || (same_shader && a.pass.uniforms != b.pass.uniforms);
    // Sprites with no material have a program of their own, even beside a material that changes nothing.
    let only_one_is_stock = both_sprites && a.is_stock != b.is_stock && a.geometry == b.geometry && !uniforms;
    let fields = [
        (Field::Mesh, !both_sprites && a.geometry != b.geometry),
        (Field::Shader, !same_shader || only_one_is_stock),
        (Field::Texture, textures),
        (Field::Uniforms, uniforms),
        (Field::Blend, a.blend != b.blend || (both_sprites && own_a.1 != own_b.1)),
        (Field::Depth, a.depth != b.depth),
        (Field::Cull, both_meshes && a.pass.cull != b.pass.cull),
        (Field::Winding, before.key.mirrored != batch.key.mirrored),
        (Field::Mipmaps, both_sprites && a.geometry != b.geometry),
        (Field::Clip, before.key.clip != batch.key.clip),
    ];
    fields.into_iter().filter_map(|(field, differs)| differs.then_some(field)).collect()
}
