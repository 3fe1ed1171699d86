//! Buffers and images, each with its memory.

use std::rc::Rc;

use ash::vk;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};
use tercet_backend_support::copy_on;
use tercet_core::Workers;
use tercet_core::render_system::{DeviceError, DeviceResult};

use crate::context::{Context, Identity};
use crate::convert;
use crate::error::{Call, refusal};
use crate::frames::Resource;
use crate::owned::Owned;

pub(crate) const MIB: usize = 1 << 20;

/// A device may allow only 4096 allocations, so smaller images share blocks even if it would prefer otherwise.
const SMALLEST_DEDICATED_IMAGE: u64 = 4 * MIB as u64;

pub(crate) fn allocator(
    instance: &ash::Instance,
    device: &ash::Device,
    physical_device: vk::PhysicalDevice,
) -> DeviceResult<Allocator> {
    // Blocks start small and double, so that a small scene takes little.
    let mib = MIB as u64;
    let allocation_sizes = AllocationSizes::new(16 * mib, 16 * mib)
        .with_max_device_memblock_size(256 * mib)
        .with_max_host_memblock_size(64 * mib);
    let desc = AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes,
    };
    Allocator::new(&desc).map_err(allocation_failure)
}

fn allocation_failure(error: AllocationError) -> DeviceError {
    match error {
        AllocationError::OutOfMemory => DeviceError::OutOfMemory,
        other => refusal(format!("allocating memory failed: {other}")),
    }
}

/// Who touches some memory, which decides where it lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// The device alone.
    Device,
    /// The host writes and the device copies. Coherent, and kept out of the device's own scarce mapped memory.
    Staging,
    /// The host writes and shaders read. Coherent, and on the device if there is room.
    Uniforms,
    /// The device writes and the host reads. Cached if it can be, even if it is then not coherent.
    Readback,
}

impl Access {
    /// What to ask of the allocator, and which of the `allowed` memory types it may take.
    fn placement(self, memory: &vk::PhysicalDeviceMemoryProperties, allowed: u32) -> (MemoryLocation, u32) {
        use vk::MemoryPropertyFlags as Flags;
        let (wanted, unwanted, otherwise) = match self {
            Self::Device => return (MemoryLocation::GpuOnly, allowed),
            Self::Uniforms => return (MemoryLocation::CpuToGpu, allowed),
            Self::Staging => (Flags::HOST_COHERENT, Flags::DEVICE_LOCAL, MemoryLocation::CpuToGpu),
            Self::Readback => (Flags::HOST_CACHED, Flags::empty(), MemoryLocation::GpuToCpu),
        };
        let suits =
            |flags: Flags| flags.contains(Flags::HOST_VISIBLE | wanted) && !flags.intersects(unwanted);
        let types = memory.memory_types_as_slice().iter().enumerate();
        let suitable: u32 = types.map(|(index, kind)| u32::from(suits(kind.property_flags)) << index).sum();
        match suitable & allowed {
            0 => (otherwise, allowed),
            types => (MemoryLocation::Unknown, types),
        }
    }
}

/// An allocation that is freed on drop.
struct Memory {
    allocation: Allocation,
    context: Rc<Context>,
}

impl Memory {
    fn new(
        context: &Rc<Context>,
        requirements: vk::MemoryRequirements,
        access: Access,
        linear: bool,
        allocation_scheme: AllocationScheme,
    ) -> DeviceResult<Self> {
        check_size(context, requirements.size)?;
        let (location, types) = access.placement(&context.adapter.memory, requirements.memory_type_bits);
        let requirements = requirements.memory_type_bits(types);
        let desc = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        let allocation = context.allocator.borrow_mut().allocate(&desc).map_err(allocation_failure)?;
        Ok(Self { allocation, context: context.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // This fails only for an allocation that is not the allocator's.
        let _ = self.context.allocator.borrow_mut().free(std::mem::take(&mut self.allocation));
    }
}

fn check_size(context: &Context, size: u64) -> DeviceResult<()> {
    if size > context.adapter.max_allocation_size { Err(DeviceError::OutOfMemory) } else { Ok(()) }
}

pub(crate) struct Buffer {
    buffer: Owned<vk::Buffer>,
    memory: Memory,
    pub size: usize,
    pub identity: Identity,
}

impl Buffer {
    /// A buffer of `size` bytes, which is not 0.
    pub fn new(
        context: &Rc<Context>,
        size: usize,
        usage: vk::BufferUsageFlags,
        access: Access,
    ) -> DeviceResult<Self> {
        let device = &context.device;
        check_size(context, size as u64)?;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the size and the usage are not empty.
        let buffer = Owned::new(context, unsafe { device.create_buffer(&info, None) })?;
        // SAFETY: the buffer is alive.
        let mut requirements = unsafe { device.get_buffer_memory_requirements(buffer.raw()) };
        if access == Access::Readback {
            // Memory is invalidated in whole atoms, so it shares none with a neighbour.
            let atom = context.adapter.limits.non_coherent_atom_size;
            requirements.alignment = requirements.alignment.max(atom);
            requirements.size = requirements.size.next_multiple_of(atom);
        }
        let memory = Memory::new(context, requirements, access, true, AllocationScheme::GpuAllocatorManaged)?;
        // SAFETY: the allocation meets the buffer's requirements, and is dropped after it.
        unsafe {
            device.bind_buffer_memory(buffer.raw(), memory.allocation.memory(), memory.allocation.offset())
        }
        .of_call("vkBindBufferMemory")?;
        Ok(Self { buffer, memory, size, identity: context.new_identity() })
    }

    pub fn raw(&self) -> vk::Buffer {
        self.buffer.raw()
    }

    /// Writes to a staging or uniform buffer, where the device is not reading. The next submission sees it.
    pub fn write(&mut self, offset: usize, bytes: &[u8], workers: Option<&Workers>) {
        let mapped = self.memory.allocation.mapped_slice_mut().expect("host memory stays mapped");
        let place = &mut mapped[offset..][..bytes.len()];
        match workers {
            Some(workers) => copy_on(workers, place, bytes),
            None => place.copy_from_slice(bytes),
        }
    }

    /// The bytes of a read-back buffer, which the device has finished writing.
    pub fn read(&self) -> DeviceResult<&[u8]> {
        let Memory { allocation, context } = &self.memory;
        let range = vk::MappedMemoryRange::default().offset(allocation.offset()).size(allocation.size());
        // SAFETY: the range is mapped, is made of whole atoms, and is this buffer's alone.
        unsafe { context.device.invalidate_mapped_memory_ranges(&[range.memory(allocation.memory())]) }
            .of_call("vkInvalidateMappedMemoryRanges")?;
        Ok(&allocation.mapped_slice().expect("host memory stays mapped")[..self.size])
    }
}

impl Resource for Buffer {
    fn bytes(&self) -> u64 {
        self.size as u64
    }
}

/// A two-dimensional image in the device's memory, with a view of all its levels.
pub(crate) struct Image {
    view: Owned<vk::ImageView>,
    image: Owned<vk::Image>,
    memory: Memory,
    /// All its levels and aspects.
    pub whole: vk::ImageSubresourceRange,
    pub identity: Identity,
}

impl Image {
    /// The size and the levels are within the device's limits, and it supports this use of the format.
    pub fn new(
        context: &Rc<Context>,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        extent: vk::Extent2D,
        levels: u32,
        samples: vk::SampleCountFlags,
    ) -> DeviceResult<Self> {
        let device = &context.device;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(levels)
            .array_layers(1)
            .samples(samples)
            .usage(usage);
        // SAFETY: the core keeps to the limits in `Caps`, and the formats are required or were queried.
        let image = Owned::new(context, unsafe { device.create_image(&info, None) })?;
        let memory = Self::allocate(context, image.raw())?;
        // SAFETY: the allocation meets the image's requirements, and is dropped after it.
        unsafe {
            device.bind_image_memory(image.raw(), memory.allocation.memory(), memory.allocation.offset())
        }
        .of_call("vkBindImageMemory")?;

        let whole = convert::levels(format, levels);
        let view = view(context, image.raw(), format, whole)?;
        Ok(Self { view, image, memory, whole, identity: context.new_identity() })
    }

    fn allocate(context: &Rc<Context>, image: vk::Image) -> DeviceResult<Memory> {
        let mut dedicated = vk::MemoryDedicatedRequirements::default();
        let mut answer = vk::MemoryRequirements2::default().push_next(&mut dedicated);
        let question = vk::ImageMemoryRequirementsInfo2::default().image(image);
        // SAFETY: the image is alive, and the query is in Vulkan 1.1.
        unsafe { context.device.get_image_memory_requirements2(&question, &mut answer) };
        let requirements = answer.memory_requirements;
        let alone = dedicated.requires_dedicated_allocation == vk::TRUE
            || dedicated.prefers_dedicated_allocation == vk::TRUE
                && requirements.size >= SMALLEST_DEDICATED_IMAGE;
        let scheme = match alone {
            true => AllocationScheme::DedicatedImage(image),
            false => AllocationScheme::GpuAllocatorManaged,
        };
        Memory::new(context, requirements, Access::Device, false, scheme)
    }

    pub fn raw(&self) -> vk::Image {
        self.image.raw()
    }

    pub fn view(&self) -> vk::ImageView {
        self.view.raw()
    }
}

impl Resource for Image {
    fn bytes(&self) -> u64 {
        self.memory.allocation.size()
    }
}

/// A view of a part of an image that has its memory and is of this format.
pub(crate) fn view(
    context: &Rc<Context>,
    image: vk::Image,
    format: vk::Format,
    part: vk::ImageSubresourceRange,
) -> DeviceResult<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(format)
        .subresource_range(part);
    // SAFETY: the image has its memory, and the view matches it.
    Owned::new(context, unsafe { context.device.create_image_view(&info, None) })
}

#[cfg(test)]
mod tests {
    use vk::MemoryPropertyFlags as Flags;

    use super::*;

    fn device_with(types: &[Flags]) -> vk::PhysicalDeviceMemoryProperties {
        let types: Vec<_> =
            types.iter().map(|&flags| vk::MemoryType::default().property_flags(flags)).collect();
        vk::PhysicalDeviceMemoryProperties::default().memory_types(&types)
    }

    #[test]
    fn a_discrete_card_stages_and_reads_back_in_host_memory() {
        let host = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let card =
            device_with(&[Flags::DEVICE_LOCAL, Flags::DEVICE_LOCAL | host, host, host | Flags::HOST_CACHED]);
        assert_eq!(Access::Staging.placement(&card, 0b1111), (MemoryLocation::Unknown, 0b1100));
        assert_eq!(Access::Readback.placement(&card, 0b1111), (MemoryLocation::Unknown, 0b1000));
        assert_eq!(Access::Readback.placement(&card, 0b0111), (MemoryLocation::GpuToCpu, 0b0111));
    }

    #[test]
    fn memory_that_is_not_coherent_is_read_but_never_written() {
        let shared = Flags::DEVICE_LOCAL | Flags::HOST_VISIBLE;
        let phone = device_with(&[shared | Flags::HOST_CACHED, shared | Flags::HOST_COHERENT]);
        assert_eq!(Access::Readback.placement(&phone, 0b11), (MemoryLocation::Unknown, 0b01));
        assert_eq!(Access::Staging.placement(&phone, 0b11), (MemoryLocation::CpuToGpu, 0b11));
    }
}
