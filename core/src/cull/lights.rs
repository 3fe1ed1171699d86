//! The lights that reach a view.

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::View;
use super::frustum::Overlap;
use crate::shader::layout::{LightRow, LightsBlock, MAX_LIGHTS};
use crate::{Error, Light, LightKind, Result, Scene};

pub(crate) struct Lights(Box<LightsBlock>);

impl Default for Lights {
    fn default() -> Self {
        Self(Box::new(LightsBlock::zeroed()))
    }
}

impl Lights {
    pub fn gather(&mut self, scene: &Scene, view: &View) -> Result<()> {
        let block = &mut *self.0;
        let mut found = 0;
        for directional in [true, false] {
            for &node in &scene.order.lights {
                let light = &scene.lights[&node];
                if (light.kind == LightKind::Directional) != directional || !scene.is_shown(node) {
                    continue;
                }
                let world = scene.world(node);
                let reaches = || {
                    !matches!(view.frustum.sphere(world.translation.into(), light.range), Overlap::Outside)
                };
                if directional || (light.range > 0.0 && reaches()) {
                    if let Some(slot) = block.list.get_mut(found) {
                        *slot = row(light, world.translation.into(), world.z_axis.into());
                    }
                    found += 1;
                }
            }
            *(if directional { &mut block.directional } else { &mut block.total }) = found as u32;
        }
        block.ambient = scene.ambient.into();
        match found {
            ..=MAX_LIGHTS => Ok(()),
            _ => Err(Error::Limit { what: "lights in one view", found, limit: MAX_LIGHTS }),
        }
    }

    /// Whether any is a point or spot light.
    pub fn has_local(&self) -> bool {
        self.0.total > self.0.directional
    }

    pub fn block(&self) -> &LightsBlock {
        &self.0
    }
}

fn row(light: &Light, position: Vec3, back: Vec3) -> LightRow {
    // The cone is a linear ramp in the cosine of the angle from the axis, as in glTF.
    let (cone_scale, cone_offset) = match light.kind {
        LightKind::Spot { inner, outer } => {
            let scale = 1.0 / (libm::cosf(inner) - libm::cosf(outer)).max(1e-3);
            (scale, -libm::cosf(outer) * scale)
        }
        _ => (0.0, 1.0),
    };
    LightRow {
        position: position.into(),
        inverse_range_squared: 1.0 / (light.range * light.range),
        color: (Vec4::from(light.color).truncate() * light.intensity).into(),
        cone_scale,
        back: back.normalize_or_zero().into(),
        cone_offset,
    }
}
