//! A real backend behind a wrapper that lowers its limits, or makes one of its calls fail.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use tercet::render_system::*;
use tercet::{BackendOptions, Result, Root};

/// Clones control the same backend.
#[derive(Clone)]
pub struct Rig {
    options: BackendOptions,
    lower: fn(&mut Caps),
    /// How many calls succeed before the error.
    fault: Rc<RefCell<Option<(usize, DeviceError)>>>,
    starts: Rc<Cell<usize>>,
    resources: Rc<Cell<usize>>,
}

impl Rig {
    pub fn new(options: BackendOptions, lower: fn(&mut Caps)) -> Self {
        Self { options, lower, fault: Rc::default(), starts: Rc::default(), resources: Rc::default() }
    }

    pub fn root(&self) -> Result<Root> {
        Ok(Root::new(self.clone())?)
    }

    /// A lost device fails every later call too. Only calls that allocate run out of memory.
    pub fn fail_after(&self, calls: usize, error: DeviceError) {
        self.fault.replace(Some((calls, error)));
    }

    /// Whether the error came. If it has not, it never will.
    pub fn has_failed(&self) -> bool {
        self.fault.take().is_none()
    }

    /// How often the backend was started.
    pub fn starts(&self) -> usize {
        self.starts.get()
    }

    /// How many resources were created and not destroyed.
    pub fn resources(&self) -> usize {
        self.resources.get()
    }
}

impl OpenRenderSystem for Rig {
    fn open(&self, window: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>> {
        let real = self.options.open(window)?;
        let mut caps = real.caps().clone();
        (self.lower)(&mut caps);
        self.starts.set(self.starts() + 1);
        Ok(Box::new(Rigged { real, caps, rig: self.clone(), is_lost: false }))
    }
}

struct Rigged {
    real: Box<dyn RenderSystem>,
    caps: Caps,
    rig: Rig,
    is_lost: bool,
}

impl Rigged {
    fn check(&mut self, allocates: bool) -> DeviceResult<()> {
        let mut fault = self.rig.fault.borrow_mut();
        match &mut *fault {
            _ if self.is_lost => return Err(DeviceError::Lost),
            Some((_, DeviceError::OutOfMemory)) if !allocates => {}
            Some((0, error)) => {
                self.is_lost = *error == DeviceError::Lost;
                return fault.take().map_or(Ok(()), |fault| Err(fault.1));
            }
            Some((calls, _)) => *calls -= 1,
            None => {}
        }
        Ok(())
    }
}

macro_rules! fallible {
    ($($allocates:literal: $name:ident($($argument:ident: $kind:ty),*) -> $value:ty;)*) => {$(
        fn $name(&mut self, $($argument: $kind),*) -> DeviceResult<$value> {
            self.check($allocates)?;
            let value = self.real.$name($($argument),*)?;
            self.rig.resources.update(|count| count + usize::from(stringify!($name).starts_with("create")));
            Ok(value)
        }
    )*};
}

macro_rules! destroyers {
    ($($name:ident($kind:ty);)*) => {$(
        fn $name(&mut self, id: $kind) {
            self.real.$name(id);
            self.rig.resources.update(|count| count - 1);
        }
    )*};
}

impl RenderSystem for Rigged {
    fn caps(&self) -> &Caps {
        &self.caps
    }

    fallible! {
        true: create_texture(id: TextureId, desc: &TextureDesc) -> ();
        true: write_texture(id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> ();
        true: create_geometry(id: GeometryId, desc: &GeometryDesc) -> ();
        true: create_table(id: TableId, rows: u32) -> ();
        true: create_pipeline(id: PipelineId, desc: &PipelineDesc) -> ();
        true: create_surface(id: SurfaceId, window: &Arc<dyn Window>) -> ();
        true: prepare_pipeline(id: PipelineId, color: TextureId, depth: Option<TextureId>) -> ();
        true: render(frame: &Frame) -> u32;
        true: start_read(id: ReadId, texture: TextureId) -> ();
        false: copy_texture(from: TextureId, to: TextureId) -> ();
        false: finish() -> ();
        false: is_read_ready(id: ReadId) -> bool;
        false: present(id: SurfaceId, texture: TextureId, vsync: bool) -> ();
    }

    destroyers! {
        destroy_texture(TextureId);
        destroy_geometry(GeometryId);
        destroy_table(TableId);
        destroy_pipeline(PipelineId);
        destroy_surface(SurfaceId);
    }

    fn finish_read(&mut self, id: ReadId, pixels: Option<&mut [u8]>) -> DeviceResult<()> {
        let allowed = self.check(false);
        self.real.finish_read(id, pixels.filter(|_| allowed.is_ok())).and(allowed)
    }
}
