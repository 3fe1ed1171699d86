//! Descriptor sets of one layout, kept by what they hold.
//!
//! Keys are made of [identities](crate::context::Identity), so a set that names a destroyed resource is never
//! found again. Like any set that has fallen out of use, it is rewritten when the free ones run out.

use std::hash::Hash;
use std::rc::Rc;

use ash::vk;
use foldhash::HashMap;
use tercet_core::render_system::DeviceResult;

use crate::context::Context;
use crate::error::Call;
use crate::frames::Frames;
use crate::owned::Owned;

const SETS_PER_POOL: usize = 64;

struct Entry {
    set: vk::DescriptorSet,
    last_batch: u64,
}

pub(crate) struct SetCache<K> {
    entries: HashMap<Box<[K]>, Entry>,
    free: Vec<vk::DescriptorSet>,
    pools: Vec<Owned<vk::DescriptorPool>>,
    pool_sizes: Vec<vk::DescriptorPoolSize>,
    layout: Owned<vk::DescriptorSetLayout>,
    context: Rc<Context>,
}

impl<K: Copy + Eq + Hash> SetCache<K> {
    /// The layout has `count` single bindings of each kind in turn, numbered from 0.
    pub fn new(
        context: &Rc<Context>,
        kinds: &[vk::DescriptorType],
        count: usize,
        stages: vk::ShaderStageFlags,
    ) -> DeviceResult<Self> {
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
        let each = kinds.iter().flat_map(|&kind| std::iter::repeat_n(kind, count));
        let bindings: Vec<_> =
            each.zip(0..).map(|(kind, n)| binding.binding(n).descriptor_type(kind)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings have distinct numbers.
        let layout =
            Owned::new(context, unsafe { context.device.create_descriptor_set_layout(&info, None) })?;
        let descriptor_count = (count * SETS_PER_POOL) as u32;
        Ok(Self {
            entries: HashMap::default(),
            free: Vec::new(),
            pools: Vec::new(),
            pool_sizes: kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count }).collect(),
            layout,
            context: context.clone(),
        })
    }

    pub fn layout(&self) -> vk::DescriptorSetLayout {
        self.layout.raw()
    }

    /// The set for a key, to use in the open batch. If there is none, `write` must fill every binding of one.
    pub fn get(
        &mut self,
        frames: &Frames,
        key: &[K],
        write: impl FnOnce(vk::DescriptorSet) -> DeviceResult<()>,
    ) -> DeviceResult<vk::DescriptorSet> {
        let last_batch = frames.open_batch();
        if let Some(entry) = self.entries.get_mut(key) {
            entry.last_batch = last_batch;
            return Ok(entry.set);
        }
        let set = loop {
            match self.free.pop() {
                Some(set) => break set,
                None => self.replenish(frames.completed_batch())?,
            }
        };
        write(set).inspect_err(|_| self.free.push(set))?;
        self.entries.insert(key.into(), Entry { set, last_batch });
        Ok(set)
    }

    /// Frees what the latest batches did not use, then adds pools until a third of all sets are free, which
    /// spreads the cost of the sweep over many misses.
    fn replenish(&mut self, completed: u64) -> DeviceResult<()> {
        let stale = self.entries.extract_if(|_, entry| entry.last_batch < completed);
        self.free.extend(stale.map(|(_, entry)| entry.set));
        while self.free.len() <= self.entries.len() / 2 {
            self.add_pool()?;
        }
        Ok(())
    }

    fn add_pool(&mut self) -> DeviceResult<()> {
        let device = &self.context.device;
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(SETS_PER_POOL as u32)
            .pool_sizes(&self.pool_sizes);
        // SAFETY: none of the sizes is 0.
        let pool = Owned::new(&self.context, unsafe { device.create_descriptor_pool(&info, None) })?;
        let layouts = [self.layout(); SETS_PER_POOL];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw()).set_layouts(&layouts);
        // SAFETY: the pool is new, and sized for exactly these sets.
        self.free
            .extend(unsafe { device.allocate_descriptor_sets(&info) }.of_call("vkAllocateDescriptorSets")?);
        self.pools.push(pool);
        Ok(())
    }

    /// The number of sets, in use or free.
    #[cfg(test)]
    pub fn capacity(&self) -> usize {
        self.pools.len() * SETS_PER_POOL
    }
}
