//! Windows' surfaces, made when a window is first presented to.

use std::sync::Arc;

use super::Resident;
use super::cache::Ids;
use crate::Result;
use crate::render_system::{DeviceError, SurfaceId, TextureId, Window};

#[derive(Default)]
pub(super) struct Surfaces {
    open: Vec<(Arc<dyn Window>, SurfaceId)>,
    ids: Ids,
}

impl Resident {
    /// A lost surface is made again, once.
    pub fn present(&mut self, window: &Arc<dyn Window>, picture: TextureId, vsync: bool) -> Result<()> {
        let surface = self.surface(window)?;
        match self.system.present(surface, picture, vsync) {
            Err(DeviceError::SurfaceLost) => {
                self.retain_surfaces(|other| !Arc::ptr_eq(other, window));
                let surface = self.surface(window)?;
                Ok(self.system.present(surface, picture, vsync)?)
            }
            result => Ok(result?),
        }
    }

    pub fn surface(&mut self, window: &Arc<dyn Window>) -> Result<SurfaceId> {
        if let Some(&(_, id)) = self.surfaces.open.iter().find(|(other, _)| Arc::ptr_eq(other, window)) {
            return Ok(id);
        }
        let (id, ()) = self.surfaces.ids.take(|id| Ok(self.system.create_surface(id.into(), window)?))?;
        self.surfaces.open.push((window.clone(), id.into()));
        Ok(id.into())
    }

    pub fn retain_surfaces(&mut self, is_wanted: impl Fn(&Arc<dyn Window>) -> bool) {
        for (_, id) in self.surfaces.open.extract_if(.., |(window, _)| !is_wanted(window)) {
            self.system.destroy_surface(id);
            self.surfaces.ids.give_back(id.0);
        }
    }
}
