//! Changing the device under a root: another backend, a first window, or recovery from a lost device.
//!
//! Scenes and resources belong to no device, so a new one is simply given them as it needs them.

use std::sync::Arc;

use super::{Listeners, Root, Scenes, TargetId};
use crate::render_system::{DeviceError, OpenRenderSystem, RenderSystem, Window};
use crate::renderer::{Renderer, Selection, Stage};
use crate::resident::Form;
use crate::{Alpha, Error, Filter, Image, RenderTarget, Result, Scene, Sprite, Texture};

impl Root {
    /// Goes on with another backend. Scenes, resources, targets and their pictures are kept, though half-float
    /// pictures are rounded to 8 bits until they are next drawn. After an error the old backend is still there.
    pub fn set_backend(&mut self, backend: impl OpenRenderSystem + 'static) -> Result<()> {
        self.move_to(backend.open(self.first_window().as_ref())?)?;
        self.opener = Box::new(backend);
        Ok(())
    }

    /// Lets go of every window's surface, as a platform asks before it suspends the program. Until
    /// [`resume`](Self::resume), windows are neither drawn nor presented.
    pub fn suspend(&mut self) {
        self.is_suspended = true;
        self.release_unused_surfaces();
    }

    /// Ends a suspension.
    pub fn resume(&mut self) {
        self.is_suspended = false;
    }

    /// If the device is lost, starts the backend again and has one more try.
    ///
    /// The pictures went with the device, so the targets that no frame draws are drawn again here.
    pub(super) fn recovering<T>(&mut self, attempt: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match attempt(self) {
            Err(Error::Device(DeviceError::Lost)) => {}
            result => return result,
        }
        tracing::warn!("the device was lost; starting the backend again");
        self.renderer.resident.retain_surfaces(|_| false);
        let renderer = Renderer::new(self.opener.open(self.first_window().as_ref())?);
        self.install(renderer);
        self.redraw_lost_pictures()?;
        attempt(self)
    }

    /// A target whose camera or scene is gone stays empty.
    fn redraw_lost_pictures(&mut self) -> Result<()> {
        let mut drawn = self.drawn_targets();
        drawn.retain(|&id| {
            let viewports = self.target(id).map_or(0, |target| target.shown_viewports().len());
            (0..viewports).all(|viewport| self.view(id, viewport).is_ok())
        });
        (0..self.targets.len()).for_each(|number| self.targets.at_mut(number).has_picture = false);
        self.draw(Selection::Lost(&drawn)).map(drop)
    }

    /// A backend that was started with no display is started again for the first window.
    pub(super) fn start_presenting(&mut self) -> Result<()> {
        match self.first_window().filter(|_| !self.caps().presents) {
            Some(window) => self.move_to(self.opener.open(Some(&window))?),
            None => Ok(()),
        }
    }

    pub(super) fn release_unused_surfaces(&mut self) {
        let is_used = |window: &Arc<dyn Window>| {
            self.targets
                .iter()
                .any(|target| target.window.as_ref().is_some_and(|own| Arc::ptr_eq(own, window)))
        };
        self.renderer.resident.retain_surfaces(|window| !self.is_suspended && is_used(window));
    }

    fn first_window(&self) -> Option<Arc<dyn Window>> {
        self.targets.iter().find_map(|target| target.window.clone()).filter(|_| !self.is_suspended)
    }

    fn drawn_targets(&self) -> Vec<TargetId> {
        let drawn = (0..self.targets.len()).filter(|&number| self.targets.at(number).has_picture);
        drawn.map(|number| TargetId(self.targets.key_at(number))).collect()
    }

    fn move_to(&mut self, system: Box<dyn RenderSystem>) -> Result<()> {
        let window = self.first_window();
        if window.is_some() && !system.caps().presents {
            return Err(Error::Unsupported("windows"));
        }
        let mut renderer = Renderer::new(system);
        let carried = self.drawn_targets().into_iter().try_for_each(|id| self.carry_over(id, &mut renderer));
        let is_lost = carried == Err(DeviceError::Lost.into());
        if !is_lost {
            carried?;
        }
        // A window takes one surface at a time. If the new backend cannot make its own, the old one will again.
        self.renderer.resident.retain_surfaces(|_| false);
        window.map(|window| renderer.resident.surface(&window)).transpose()?;
        self.install(renderer);
        // The change has been made, so a failure here is not one of the change.
        if is_lost && let Err(error) = self.redraw_lost_pictures() {
            tracing::warn!("the pictures of the lost device could not be drawn again: {error}");
        }
        Ok(())
    }

    fn install(&mut self, mut renderer: Renderer) {
        self.renderer.resident.end_reads(|_| true);
        renderer.settings = self.renderer.settings;
        self.renderer = renderer;
    }

    /// Gives a target its picture, depths and ids on a new device.
    fn carry_over(&mut self, id: TargetId, renderer: &mut Renderer) -> Result<()> {
        let picture = self.read_without_recovery::<Image>(id)?;
        let target = self.targets.get(id.0).ok_or(Error::StaleTarget)?;
        paint(renderer, target.blank_twin()?, picture)?;

        let ((width, height), old) = (target.size(), &mut self.renderer.resident);
        for form in target.planes().map(Form::Plane) {
            let texture = old.texture(target.texture(), form)?;
            let mailbox = old.start_read(texture, 4 * width as usize * height as usize)?;
            let words = Image::new(width, height, Alpha::Premultiplied, old.finish_read(&mailbox)?)?;
            let relay = RenderTarget::new(width, height)?;
            paint(renderer, relay.blank_twin()?, words)?;
            let new = &mut renderer.resident;
            let (from, to) =
                (new.texture(relay.texture(), Form::TARGET)?, new.texture(target.texture(), form)?);
            new.system.copy_texture(from, to)?;
        }
        Ok(())
    }
}

/// Draws a picture to a blank target, byte for byte.
fn paint(renderer: &mut Renderer, target: RenderTarget, picture: Image) -> Result<()> {
    let mut scene = Scene::new();
    scene.add(Sprite::new(Texture::new(picture)).anchor(0.0, 0.0).filter(Filter::Nearest));
    let mut targets = crate::support::Pool::default();
    targets.insert(target);
    let scenes = Scenes { main: &mut scene, others: &mut Default::default() };
    let stage =
        Stage { scenes, targets: &mut targets, listeners: &mut Listeners::default(), is_suspended: false };
    renderer.render(stage, Selection::Automatic).map(drop)
}
