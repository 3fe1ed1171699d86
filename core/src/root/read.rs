//! Reading a target back: its colours, its depths and its nodes, at once or in the background.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Root, TargetId};
use crate::encode::Plane;
use crate::render_system::PixelFormat;
use crate::resident::{Form, Mailbox};
use crate::{Alpha, Color, Error, Image, NodeId, Result};

macro_rules! images {
    ($($(#[$doc:meta])* $name:ident of $pixel:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            /// The number of columns.
            pub width: u32,
            /// The number of rows.
            pub height: u32,
            /// Row by row, from the top.
            pub pixels: Vec<$pixel>,
        }

        impl $name {
            /// The pixel at a column and row, if the image has one there.
            pub fn pixel(&self, x: u32, y: u32) -> Option<$pixel> {
                self.pixels.get(y as usize * self.width as usize + x as usize).copied().filter(|_| x < self.width)
            }
        }
    )*};
}

images! {
    /// Premultiplied RGBA that is not clamped.
    FloatImage of [f32; 4];
    /// At each pixel's centre, how far along the camera's axis the thing on top is, in scene units; infinity
    /// where there is none. What blends counts where it is at least half opaque.
    DepthImage of f32;
    /// At each pixel's centre, the node on top. What blends counts where it is at least half opaque.
    IdImage of Option<NodeId>;
}

/// What a target can be read back as: an [`Image`], a [`FloatImage`], a [`DepthImage`] or an [`IdImage`].
#[expect(private_bounds, reason = "only the engine can add kinds")]
pub trait Readable: Decode {}

impl<T: Decode> Readable for T {}

trait Decode: Sized {
    const PLANE: Option<Plane> = None;

    fn decode(bytes: Vec<u8>, layout: Layout) -> Result<Self>;
}

#[derive(Debug)]
struct Layout {
    width: u32,
    height: u32,
    format: PixelFormat,
    id_owners: Arc<[NodeId]>,
}

/// A read that has been started. It holds the picture of that moment, whatever is drawn later.
#[derive(Debug)]
#[must_use = "dropping it abandons the read"]
pub struct PendingRead<T> {
    mailbox: Mailbox,
    layout: Layout,
    kind: PhantomData<T>,
}

impl Root {
    /// A target's picture after the latest frame, premultiplied. Before the first it is transparent.
    pub fn read_pixels(&mut self, id: TargetId) -> Result<Image> {
        self.read(id)
    }

    /// The depths of the latest frame of a target that [records them](crate::RenderTarget::with_depth).
    pub fn read_depth(&mut self, id: TargetId) -> Result<DepthImage> {
        self.read(id)
    }

    /// The nodes of the latest frame of a target that [records them](crate::RenderTarget::with_ids).
    pub fn read_ids(&mut self, id: TargetId) -> Result<IdImage> {
        self.read(id)
    }

    /// Waits for a target's latest frame, and reads it.
    pub fn read<T: Readable>(&mut self, id: TargetId) -> Result<T> {
        self.recovering(|root| root.read_without_recovery(id))
    }

    /// Starts to read a target's latest frame without waiting, so that the next can be drawn meanwhile.
    ///
    /// ```no_run
    /// # use tercet_core::{Image, Root, TargetId};
    /// # fn record(root: &mut Root, target: TargetId) -> tercet_core::Result<()> {
    /// let first = root.start_read::<Image>(target)?;
    /// root.render_one_frame()?;
    /// let picture = root.finish_read(first)?;
    /// # Ok(()) }
    /// ```
    pub fn start_read<T: Readable>(&mut self, id: TargetId) -> Result<PendingRead<T>> {
        self.recovering(|root| root.start_read_without_recovery(id))
    }

    /// Whether [`finish_read`](Self::finish_read) would return without waiting.
    pub fn is_read_ready<T>(&mut self, read: &PendingRead<T>) -> Result<bool> {
        self.renderer.resident.is_read_ready(&read.mailbox)
    }

    /// Waits for a read that was started.
    pub fn finish_read<T: Readable>(&mut self, read: PendingRead<T>) -> Result<T> {
        let _span = tracing::debug_span!("read").entered();
        T::decode(self.renderer.resident.finish_read(&read.mailbox)?, read.layout)
    }

    pub(super) fn read_without_recovery<T: Readable>(&mut self, id: TargetId) -> Result<T> {
        self.start_read_without_recovery(id).and_then(|read| self.finish_read(read))
    }

    fn start_read_without_recovery<T: Readable>(&mut self, id: TargetId) -> Result<PendingRead<T>> {
        let target = self.targets.get(id.0).ok_or(Error::StaleTarget)?;
        let (form, format) = match T::PLANE {
            None => (Form::TARGET, target.shape().format),
            Some(Plane::Depth) if !target.records_depth => return Err(Error::NotRecorded("depth")),
            Some(Plane::Ids) if !target.records_ids => return Err(Error::NotRecorded("ids")),
            Some(plane) => (Form::Plane(plane), PixelFormat::Rgba8),
        };
        let (resident, (width, height)) = (&mut self.renderer.resident, target.size());
        let texture = resident.texture(target.texture(), form)?;
        let mailbox = resident.start_read(texture, width as usize * height as usize * format.read_size())?;
        let layout = Layout { width, height, format, id_owners: target.id_owners.clone() };
        Ok(PendingRead { mailbox, layout, kind: PhantomData })
    }
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = [f32; 4]> {
    bytes.chunks_exact(16).map(bytemuck::pod_read_unaligned)
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

impl Decode for Image {
    fn decode(bytes: Vec<u8>, Layout { width, height, format, .. }: Layout) -> Result<Self> {
        let bytes = match format {
            PixelFormat::Rgba8 => bytes,
            PixelFormat::Rgba16Float => {
                floats(&bytes).flat_map(|pixel| Color::from(pixel).to_bytes()).collect()
            }
        };
        Self::new(width, height, Alpha::Premultiplied, bytes)
    }
}

impl Decode for FloatImage {
    fn decode(bytes: Vec<u8>, Layout { width, height, format, .. }: Layout) -> Result<Self> {
        let pixels = match format {
            PixelFormat::Rgba8 => {
                bytes.as_chunks().0.iter().map(|&pixel| Color::from_bytes(pixel).into()).collect()
            }
            PixelFormat::Rgba16Float => floats(&bytes).collect(),
        };
        Ok(Self { width, height, pixels })
    }
}

impl Decode for DepthImage {
    const PLANE: Option<Plane> = Some(Plane::Depth);

    fn decode(bytes: Vec<u8>, Layout { width, height, .. }: Layout) -> Result<Self> {
        let pixels = words(&bytes).map(|word| f32::from_bits(word ^ f32::INFINITY.to_bits())).collect();
        Ok(Self { width, height, pixels })
    }
}

impl Decode for IdImage {
    const PLANE: Option<Plane> = Some(Plane::Ids);

    fn decode(bytes: Vec<u8>, Layout { width, height, id_owners, .. }: Layout) -> Result<Self> {
        let pixels = words(&bytes).map(|id| id_owners.get((id as usize).wrapping_sub(1)).copied()).collect();
        Ok(Self { width, height, pixels })
    }
}
