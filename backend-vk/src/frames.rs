//! Frames in flight: the command buffers, what the device has finished, and what waits to be destroyed.
//!
//! All work goes, in the order of the calls, into one open batch of commands. A frame ends its batch; so does
//! a read-back, or a long run of uploads. Batches are numbered from 1 and take turns in a few slots.

use std::collections::VecDeque;
use std::rc::Rc;

use ash::prelude::VkResult;
use ash::vk;
use tercet_core::render_system::{DeviceError, DeviceResult};

use crate::context::Context;
use crate::error::Call;
use crate::owned::{Handle, Owned};

/// One batch is recorded while two wait or run.
pub(crate) const SLOTS: usize = 3;

/// The weight at which a batch goes to the device without waiting for a frame. Each transfer and each retired
/// resource weighs 1, and so do this many retired bytes.
const HEAVY: u64 = 2048;
const BYTES_PER_WEIGHT: u64 = 32 << 10;

/// Something that commands refer to.
pub(crate) trait Resource: 'static {
    /// The device memory that it holds.
    fn bytes(&self) -> u64 {
        0
    }
}

impl<H: Handle + 'static> Resource for Owned<H> {}

/// The command buffer of the open batch.
#[derive(Clone, Copy)]
pub(crate) struct Commands<'a> {
    pub device: &'a ash::Device,
    pub raw: vk::CommandBuffer,
}

struct Slot {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    done: Owned<vk::Fence>,
}

impl Slot {
    fn new(context: &Rc<Context>) -> DeviceResult<Self> {
        let device = &context.device;
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(context.adapter.queue_family);
        // SAFETY: the device has a queue of this family.
        let pool = Owned::new(context, unsafe { device.create_command_pool(&info, None) })?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw()).command_buffer_count(1);
        // SAFETY: the pool is alive.
        let commands =
            unsafe { device.allocate_command_buffers(&info) }.of_call("vkAllocateCommandBuffers")?[0];
        // SAFETY: the call has no preconditions.
        let done = Owned::new(context, unsafe { device.create_fence(&Default::default(), None) })?;
        Ok(Self { pool, commands, done })
    }
}

pub(crate) struct Frames {
    slots: Vec<Slot>,
    /// The number of the batch that takes the next command.
    open: u64,
    /// Every batch up to this one has run.
    completed: u64,
    recording: bool,
    weight: u64,
    /// Set once a batch has gone missing, since later ones count on what it would have done.
    lost: bool,
    /// Each with the last batch that may use it, in ascending order.
    retired: VecDeque<(u64, Box<dyn Resource>)>,
    context: Rc<Context>,
}

impl Frames {
    pub fn new(context: &Rc<Context>) -> DeviceResult<Self> {
        Ok(Self {
            slots: (0..SLOTS).map(|_| Slot::new(context)).collect::<DeviceResult<_>>()?,
            open: 1,
            completed: 0,
            recording: false,
            weight: 0,
            lost: false,
            retired: VecDeque::new(),
            context: context.clone(),
        })
    }

    pub fn open_batch(&self) -> u64 {
        self.open
    }

    pub fn completed_batch(&self) -> u64 {
        self.completed
    }

    /// The slot of the open batch. Once that is begun, no other batch in flight has the same.
    pub fn open_slot(&self) -> usize {
        slot_of(self.open)
    }

    /// Begins the open batch if need be, first waiting for the one that had its slot.
    pub fn begin(&mut self) -> DeviceResult<vk::CommandBuffer> {
        if !self.recording {
            self.wait_for(self.open.saturating_sub(SLOTS as u64))?;
            let (device, slot) = (&self.context.device, &self.slots[self.open_slot()]);
            let once =
                vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            // SAFETY: the slot's last batch has run.
            unsafe {
                device.reset_fences(&[slot.done.raw()]).of_call("vkResetFences")?;
                device
                    .reset_command_pool(slot.pool.raw(), Default::default())
                    .of_call("vkResetCommandPool")?;
                device.begin_command_buffer(slot.commands, &once).of_call("vkBeginCommandBuffer")?;
            }
            self.recording = true;
        }
        Ok(self.slots[self.open_slot()].commands)
    }

    /// The open batch, to record one transfer in.
    pub fn transfer(&mut self) -> DeviceResult<Commands<'_>> {
        self.weight += 1;
        Ok(Commands { raw: self.begin()?, device: &self.context.device })
    }

    /// Hands the open batch to the device, if it was begun.
    pub fn submit(&mut self) -> DeviceResult<()> {
        if !std::mem::take(&mut self.recording) {
            return Ok(());
        }
        if self.send().is_err() {
            self.lost = true;
            return Err(DeviceError::Lost);
        }
        self.open += 1;
        self.weight = 0;
        Ok(())
    }

    fn send(&self) -> VkResult<()> {
        let Context { device, queue, .. } = &*self.context;
        let slot = &self.slots[self.open_slot()];
        let info = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&slot.commands));
        // SAFETY: the buffer is recording, outside any render pass, and its fence was reset when it was begun.
        unsafe {
            device.end_command_buffer(slot.commands)?;
            device.queue_submit(*queue, &[info], slot.done.raw())
        }
    }

    /// Keeps commands and retired resources from piling up while no frame is drawn.
    pub fn submit_if_heavy(&mut self) -> DeviceResult<()> {
        if self.weight >= HEAVY {
            self.begin()?;
            self.submit()?;
        }
        Ok(())
    }

    /// Waits until a batch has run, submitting it first if it is the open one.
    pub fn wait_for(&mut self, batch: u64) -> DeviceResult<()> {
        if self.lost {
            return Err(DeviceError::Lost);
        }
        if batch == self.open {
            self.begin()?;
            self.submit()?;
        }
        while self.completed < batch {
            let done = self.slots[slot_of(self.completed + 1)].done.raw();
            // SAFETY: the fence was submitted with that batch, and is not reset until it has been waited for.
            unsafe { self.context.device.wait_for_fences(&[done], true, u64::MAX) }
                .of_call("vkWaitForFences")?;
            self.completed += 1;
        }
        while self.retired.front().is_some_and(|(last_use, _)| *last_use <= self.completed) {
            self.retired.pop_front();
        }
        Ok(())
    }

    /// Waits until everything recorded so far has run.
    pub fn finish(&mut self) -> DeviceResult<()> {
        self.wait_for(self.last_begun())
    }

    /// Drops a resource once everything recorded so far has run.
    pub fn retire(&mut self, resource: impl Resource) {
        if self.last_begun() > self.completed {
            self.weight += 1 + resource.bytes() / BYTES_PER_WEIGHT;
            self.retired.push_back((self.last_begun(), Box::new(resource)));
        }
    }

    fn last_begun(&self) -> u64 {
        self.open - u64::from(!self.recording)
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // SAFETY: nothing else uses the queue. If the device is lost, its work counts as finished.
        let _ = unsafe { self.context.device.device_wait_idle() };
    }
}

fn slot_of(batch: u64) -> usize {
    (batch % SLOTS as u64) as usize
}
