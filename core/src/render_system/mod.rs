//! The interface between the core and a graphics API.
//!
//! The core allocates every id, builds mipmaps and validates its input, so a backend may trust what it is
//! given and reports only what the device does. Coordinates follow WebGPU: in clip space y points up and
//! depth runs from 0 to 1; in textures and targets the first row is the top one.

mod descriptors;
mod frame;

pub use descriptors::*;
pub use frame::*;
pub use raw_window_handle;

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

/// A backend. Calls take effect in the order made, even while earlier frames are still being drawn.
///
/// Ids are small and are reused after their resource is destroyed, so they can index a [`Slots`].
/// A failed `create_*` creates nothing. Dropping the backend frees whatever is left.
pub trait RenderSystem {
    /// What the device is and what it can do.
    fn caps(&self) -> &Caps;

    /// Creates a texture. A colour target starts as transparent black, and a depth target as 1. An image is
    /// written before use, though perhaps only in the areas that are sampled.
    fn create_texture(&mut self, id: TextureId, desc: &TextureDesc) -> DeviceResult<()>;
    /// Replaces an area of one mip level of an [`Image`](TextureKind::Image) with tightly packed RGBA rows.
    fn write_texture(&mut self, id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> DeviceResult<()>;
    /// Copies a colour target's picture to one of the same size and format that has one sample.
    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()>;
    /// Frees a texture once the frames that use it are drawn.
    fn destroy_texture(&mut self, id: TextureId);

    /// Creates an immutable indexed triangle list.
    fn create_geometry(&mut self, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()>;
    /// Frees a geometry once the frames that use it are drawn.
    fn destroy_geometry(&mut self, id: GeometryId);

    /// Makes room for a [`Table`] of up to `rows` rows, a non-zero multiple of [`TABLE_WIDTH`].
    fn create_table(&mut self, id: TableId, rows: u32) -> DeviceResult<()>;
    /// Frees a table once the frames that use it are drawn.
    fn destroy_table(&mut self, id: TableId);

    /// Compiles a program together with its fixed-function state.
    fn create_pipeline(&mut self, id: PipelineId, desc: &PipelineDesc) -> DeviceResult<()>;
    /// Does now whatever would wait for a pipeline's first use in a pass with these targets.
    fn prepare_pipeline(
        &mut self,
        id: PipelineId,
        color: TextureId,
        depth: Option<TextureId>,
    ) -> DeviceResult<()> {
        let _ = (id, color, depth);
        Ok(())
    }
    /// Frees a pipeline once the frames that use it are drawn.
    fn destroy_pipeline(&mut self, id: PipelineId);

    /// Starts drawing a frame, and returns the number of draw calls that it issued.
    fn render(&mut self, frame: &Frame) -> DeviceResult<u32>;
    /// Waits until every frame is drawn.
    fn finish(&mut self) -> DeviceResult<()>;

    /// Starts copying a colour target's picture, as the frames so far leave it, without waiting for them.
    fn start_read(&mut self, id: ReadId, texture: TextureId) -> DeviceResult<()>;
    /// Whether [`finish_read`](Self::finish_read) would return without waiting. Asked often enough, it says yes.
    fn is_read_ready(&mut self, id: ReadId) -> DeviceResult<bool>;
    /// Ends a read, even if it fails. Given `pixels`, it waits and fills them: tightly packed, top row first, and
    /// [`PixelFormat::read_size`] bytes each.
    fn finish_read(&mut self, id: ReadId, pixels: Option<&mut [u8]>) -> DeviceResult<()>;

    /// Prepares to show pictures in a window, which has no other surface. Needs [`Caps::presents`].
    fn create_surface(&mut self, id: SurfaceId, window: &Arc<dyn Window>) -> DeviceResult<()>;
    /// Shows a colour target in a window, upright and opaque, with its values clamped and not converted.
    ///
    /// The surface follows the target's size. If the window has just been resized, hidden or minimised, the
    /// picture may be scaled, cropped or dropped, which is not an error.
    fn present(&mut self, id: SurfaceId, texture: TextureId, vsync: bool) -> DeviceResult<()>;
    /// Lets go of a window before it returns, so that another backend can take it.
    fn destroy_surface(&mut self, id: SurfaceId);
}

/// Any window that has raw handles, such as winit's.
pub trait Window: HasWindowHandle + HasDisplayHandle {}

impl<W: HasWindowHandle + HasDisplayHandle> Window for W {}

/// Something that can start a backend, as often as needed: a root starts it again after a lost device, and for
/// its first window if the backend cannot present.
pub trait OpenRenderSystem {
    /// Starts the backend. Given a window, the backend must be able to present on that window's display.
    fn open(&self, window: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>>;
}

impl<F: Fn(Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>>> OpenRenderSystem for F {
    fn open(&self, window: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>> {
        self(window)
    }
}

/// A device's description and limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caps {
    /// The backend's short name, such as `vk`.
    pub backend: &'static str,
    /// The device and its driver, for people to read.
    pub device: String,
    /// Whether a graphics processor does the drawing.
    pub hardware: bool,
    /// Whether it can create surfaces.
    pub presents: bool,
    /// Whether it can draw to, blend in and filter [`PixelFormat::Rgba16Float`].
    pub half_float: bool,
    /// The longest side of a texture or target, in pixels.
    pub max_texture_size: u32,
    /// The most rows that a [`Table`] can have.
    pub max_table_rows: u32,
    /// Whether the backend reads [`Table::rows`] where they lie. If so, nothing counts as uploaded, and
    /// [`Table::changed`] is found more cheaply and may hold many rows that have not changed.
    pub shares_memory: bool,
    /// How many [`Workers`](crate::Workers) the root should have; `None` for one on each core.
    pub threads: Option<usize>,
}

/// What a device can do wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// The backend cannot start on this machine.
    #[error("the {backend} backend is unavailable: {cause}")]
    Unavailable {
        /// The backend's short name.
        backend: &'static str,
        /// What is missing or broken.
        cause: String,
    },
    /// An allocation failed. The backend stays usable.
    #[error("the device is out of memory")]
    OutOfMemory,
    /// The device was reset or removed.
    #[error("the device was lost")]
    Lost,
    /// A window's surface stopped working, and must be destroyed. A new one may work.
    #[error("the window's surface was lost")]
    SurfaceLost,
    /// The driver refused a call or, with validation on, reported a problem.
    #[error("the driver reported: {0}")]
    Driver(String),
}

/// The result of a call to a backend.
pub type DeviceResult<T> = Result<T, DeviceError>;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);

        impl From<$name> for usize {
            fn from(id: $name) -> usize {
                id.0 as usize
            }
        }

        impl From<u32> for $name {
            fn from(index: u32) -> Self {
                Self(index)
            }
        }
    )*};
}

ids! {
    /// Names a texture on the device.
    TextureId,
    /// Names a geometry on the device.
    GeometryId,
    /// Names a table on the device.
    TableId,
    /// Names a pipeline on the device.
    PipelineId,
    /// Names a read-back in progress.
    ReadId,
    /// Names a window's surface.
    SurfaceId,
}

/// A backend's resources of one kind, by id. Indexing by an id that is not live panics: the core never asks.
#[derive(Debug)]
pub struct Slots<Id, T> {
    items: Vec<Option<T>>,
    id: std::marker::PhantomData<Id>,
}

impl<Id, T> Default for Slots<Id, T> {
    fn default() -> Self {
        Self { items: Vec::new(), id: std::marker::PhantomData }
    }
}

impl<Id: Into<usize>, T> Slots<Id, T> {
    /// Stores a resource.
    pub fn insert(&mut self, id: Id, item: T) {
        let index = id.into();
        if index >= self.items.len() {
            self.items.resize_with(index + 1, || None);
        }
        self.items[index] = Some(item);
    }

    /// The resource with this id, if it is of this kind.
    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.items.get_mut(id.into())?.as_mut()
    }

    /// Takes a resource out.
    pub fn remove(&mut self, id: Id) -> Option<T> {
        self.items.get_mut(id.into())?.take()
    }

    /// Takes every resource out.
    pub fn drain(&mut self) -> impl Iterator<Item = T> + '_ {
        self.items.drain(..).flatten()
    }
}

impl<Id: Into<usize>, T> std::ops::Index<Id> for Slots<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.items[id.into()].as_ref().expect("the core names only live resources")
    }
}

impl<Id: Into<usize>, T> std::ops::IndexMut<Id> for Slots<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.items[id.into()].as_mut().expect("the core names only live resources")
    }
}
