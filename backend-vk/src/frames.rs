//! Frames in flight: the command buffers, what the device has finished, and what waits to be destroyed.
//!
//! All work goes, in the order of the calls, into one open batch of commands. A frame ends its batch; so does a
//! read-back, a presentation, or a long run of uploads. Batches are numbered from 1.
//!
//! Batches that draw or upload take turns in a few slots, which keeps the host from running far ahead. Those that
//! only read back or present take none, so that however many follow a frame, the next need not wait for it.

use std::collections::VecDeque;
use std::rc::Rc;
use std::slice::from_ref;

use ash::prelude::VkResult;
use ash::vk;
use tercet_core::render_system::{DeviceError, DeviceResult};

use crate::context::Context;
use crate::error::Call;
use crate::owned::{Handle, Owned};

/// One batch is recorded while two wait or run.
pub(crate) const SLOTS: usize = 3;
/// The most batches in flight, with or without a slot.
const MOST_RUNNING: usize = 64;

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

/// The semaphores of a batch that draws to a window's image.
#[derive(Clone, Copy)]
pub(crate) struct Handover {
    /// Is waited for before any colour is written.
    pub acquired: vk::Semaphore,
    /// Is signalled at the end.
    pub drawn: vk::Semaphore,
}

struct Batch {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    done: Owned<vk::Fence>,
}

impl Batch {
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

    /// It is new, or has run.
    fn begin(&self, device: &ash::Device) -> DeviceResult<()> {
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the device is using neither the fence nor the commands.
        unsafe {
            device.reset_fences(&[self.done.raw()]).of_call("vkResetFences")?;
            device.reset_command_pool(self.pool.raw(), Default::default()).of_call("vkResetCommandPool")?;
            device.begin_command_buffer(self.commands, &once).of_call("vkBeginCommandBuffer")
        }
    }

    fn send(&self, Context { device, queue, .. }: &Context, handover: Option<Handover>) -> VkResult<()> {
        let mut info = vk::SubmitInfo::default().command_buffers(from_ref(&self.commands));
        if let Some(Handover { acquired, drawn }) = &handover {
            info = info
                .wait_semaphores(from_ref(acquired))
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])
                .signal_semaphores(from_ref(drawn));
        }
        // SAFETY: the buffer is recording, outside any render pass, and its fence was reset when it was begun.
        unsafe {
            device.end_command_buffer(self.commands)?;
            device.queue_submit(*queue, &[info], self.done.raw())
        }
    }
}

pub(crate) struct Frames {
    recording: Option<Batch>,
    /// Those after `completed`, oldest first.
    running: VecDeque<Batch>,
    spare: Vec<Batch>,
    /// For each slot, the last batch that had it.
    holders: [u64; SLOTS],
    /// The slot that was taken last.
    slot: usize,
    /// The number of the batch that takes the next command.
    open: u64,
    /// Every batch up to this one has run.
    completed: u64,
    weight: u64,
    /// Set once a batch has gone missing, since later ones count on what it would have done.
    lost: bool,
    /// Each with the last batch that may use it, in ascending order.
    retired: VecDeque<(u64, Box<dyn Resource>)>,
    context: Rc<Context>,
}

impl Frames {
    pub fn new(context: &Rc<Context>) -> Self {
        Self {
            recording: None,
            running: VecDeque::new(),
            spare: Vec::with_capacity(SLOTS),
            holders: [0; SLOTS],
            slot: 0,
            open: 1,
            completed: 0,
            weight: 0,
            lost: false,
            retired: VecDeque::new(),
            context: context.clone(),
        }
    }

    pub fn open_batch(&self) -> u64 {
        self.open
    }

    pub fn completed_batch(&self) -> u64 {
        self.completed
    }

    /// The slot of the open batch. Once that is begun, no other batch in flight has the same.
    pub fn open_slot(&self) -> usize {
        self.slot
    }

    /// Begins the open batch if need be, and gives it a slot, first waiting for the batch that had it.
    pub fn begin(&mut self) -> DeviceResult<vk::CommandBuffer> {
        if self.holders[self.slot] != self.open {
            let next = (self.slot + 1) % SLOTS;
            self.wait_for(self.holders[next])?;
            (self.slot, self.holders[next]) = (next, self.open);
        }
        Ok(self.begin_without_slot()?.raw)
    }

    /// Begins the open batch if need be, for a read-back or a presentation.
    pub fn begin_without_slot(&mut self) -> DeviceResult<Commands<'_>> {
        let raw = match &self.recording {
            Some(batch) => batch.commands,
            None => {
                self.wait_for(self.open.saturating_sub(MOST_RUNNING as u64))?;
                let batch = self.spare.pop().map_or_else(|| Batch::new(&self.context), Ok)?;
                batch.begin(&self.context.device)?;
                self.recording.insert(batch).commands
            }
        };
        Ok(Commands { raw, device: &self.context.device })
    }

    /// The open batch, to record one transfer in.
    pub fn transfer(&mut self) -> DeviceResult<Commands<'_>> {
        self.weight += 1;
        Ok(Commands { raw: self.begin()?, device: &self.context.device })
    }

    /// Hands the open batch to the device, if it was begun.
    pub fn submit(&mut self) -> DeviceResult<()> {
        self.submit_with(None)
    }

    /// The same, with the semaphores of any window's image that it draws to.
    pub fn submit_with(&mut self, handover: Option<Handover>) -> DeviceResult<()> {
        let Some(batch) = self.recording.take() else { return Ok(()) };
        let sent = batch.send(&self.context, handover);
        self.running.push_back(batch);
        self.open += 1;
        self.weight = 0;
        self.lost |= sent.is_err();
        sent.map_err(|_| DeviceError::Lost)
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
        if batch == self.open {
            self.begin_without_slot()?;
            self.submit()?;
        }
        while !self.runs_within(batch, u64::MAX)? {}
        Ok(())
    }

    /// Whether a submitted batch has run.
    pub fn has_run(&mut self, batch: u64) -> DeviceResult<bool> {
        self.runs_within(batch, 0)
    }

    fn runs_within(&mut self, batch: u64, nanoseconds: u64) -> DeviceResult<bool> {
        if self.lost {
            return Err(DeviceError::Lost);
        }
        while self.completed < batch {
            let done = self.running[0].done.raw();
            // SAFETY: the fence was submitted with that batch, and is not reset until it has been waited for.
            match unsafe { self.context.device.wait_for_fences(&[done], true, nanoseconds) } {
                Err(vk::Result::TIMEOUT) => break,
                waited => waited.of_call("vkWaitForFences")?,
            }
            self.spare.extend(self.running.pop_front());
            self.completed += 1;
        }
        while self.retired.front().is_some_and(|(last_use, _)| *last_use <= self.completed) {
            self.retired.pop_front();
        }
        Ok(self.completed >= batch)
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
        self.open - u64::from(self.recording.is_none())
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // SAFETY: nothing else uses the queue. If the device is lost, its work counts as finished.
        let _ = unsafe { self.context.device.device_wait_idle() };
    }
}
