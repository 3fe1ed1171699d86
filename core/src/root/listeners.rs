//! The events of a frame, and who hears them.
//!
//! ```text
//! frame_started
//!   for each target, in draw order:  target_started
//!     for each viewport, by z:         viewport_started
//!       for each queue group:            group_started, group_ended
//!                                      viewport_ended
//!                                    target_ended
//! frame_queued
//!   windows are presented
//! frame_ended
//! ```
//!
//! Listeners of one kind are called in the order that they were added.

use super::{Root, SceneId, TargetId};
use crate::support::{Key, Pool};
use crate::{Error, Result, Scene};

/// Whether the loop should go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    /// Go on.
    #[default]
    Continue,
    /// End the loop.
    Stop,
}

/// When a frame is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameTime {
    /// The seconds since the frame before: the supplied step, or else real time, which is 0 on the first frame.
    pub dt: f32,
    /// The sum of those.
    pub elapsed: f64,
    /// How many frames came before.
    pub index: u64,
}

/// Hears of each frame. Any event can end the loop.
#[allow(unused_variables)]
pub trait FrameListener {
    /// Before anything is drawn. If it stops, nothing is, and the frame has no further events.
    fn frame_started(&mut self, root: &mut Root, time: FrameTime) -> Flow {
        Flow::Continue
    }

    /// After the targets were handed to the backend, while a GPU is busy with them: the time for other work.
    fn frame_queued(&mut self, root: &mut Root, time: FrameTime) -> Flow {
        Flow::Continue
    }

    /// After the windows were presented.
    fn frame_ended(&mut self, root: &mut Root, time: FrameTime) -> Flow {
        Flow::Continue
    }
}

/// One viewport of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewportId {
    /// The target.
    pub target: TargetId,
    /// The viewport's place among the target's.
    pub index: usize,
}

/// Hears of each target and viewport that is drawn. What it changes in a scene shows from then on.
///
/// While a root has one, each viewport goes to the backend by itself, and where there are several viewports the
/// scenes are culled once more to find their order. Masks hide things from a view at no such cost.
#[allow(unused_variables)]
pub trait TargetListener {
    /// Before a target is drawn.
    fn target_started(&mut self, scenes: &mut Scenes, target: TargetId) {}
    /// Before a viewport is drawn.
    fn viewport_started(&mut self, scenes: &mut Scenes, viewport: ViewportId) {}
    /// After a viewport is drawn.
    fn viewport_ended(&mut self, scenes: &mut Scenes, viewport: ViewportId) {}
    /// After a target is drawn.
    fn target_ended(&mut self, scenes: &mut Scenes, target: TargetId) {}
}

/// What to do with a queue group that is about to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupStart {
    /// Draw it, unless another listener skips it.
    Draw,
    /// Leave it out. It has no `group_ended`.
    Skip,
}

/// What to do with a queue group that was just drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupEnd {
    /// Go on, unless another listener repeats it.
    Done,
    /// Draw it again, up to 1,024 times in all. It has another `group_ended`.
    Repeat,
}

/// Hears of each queue group of a scene in each viewport, and may skip or repeat it.
#[allow(unused_variables)]
pub trait QueueListener {
    /// Before a queue group that holds any node is drawn.
    fn group_started(&mut self, viewport: ViewportId, queue_group: u8) -> GroupStart {
        GroupStart::Draw
    }

    /// After it is drawn.
    fn group_ended(&mut self, viewport: ViewportId, queue_group: u8) -> GroupEnd {
        GroupEnd::Done
    }
}

/// Names a listener of one root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(Key);

/// A root's scenes.
pub struct Scenes<'a> {
    /// The main one.
    pub main: &'a mut Scene,
    pub(crate) others: &'a mut Pool<Scene>,
}

impl Scenes<'_> {
    /// A scene that was added.
    pub fn get(&mut self, id: SceneId) -> Result<&mut Scene> {
        self.others.get_mut(id.0).ok_or(Error::StaleScene)
    }

    /// Scenes are numbered from 0, for the main one.
    pub(crate) fn number(&self, id: Option<SceneId>) -> Result<usize> {
        id.map_or(Ok(0), |id| Ok(1 + self.others.position(id.0).ok_or(Error::StaleScene)?))
    }

    pub(crate) fn at(&self, number: usize) -> &Scene {
        number.checked_sub(1).map_or(self.main, |other| self.others.at(other))
    }

    pub(crate) fn at_mut(&mut self, number: usize) -> &mut Scene {
        number.checked_sub(1).map_or(self.main, |other| self.others.at_mut(other))
    }

    pub(crate) fn count(&self) -> usize {
        1 + self.others.len()
    }
}

#[derive(Default)]
pub(crate) struct Listeners {
    /// Each is taken out while it is called, since it is given the root.
    pub frame: Pool<Option<Box<dyn FrameListener>>>,
    pub target: Pool<Box<dyn TargetListener>>,
    pub queue: Pool<Box<dyn QueueListener>>,
}

impl Root {
    /// Adds a listener to frames.
    pub fn add_frame_listener(&mut self, listener: impl FrameListener + 'static) -> ListenerId {
        ListenerId(self.listeners.frame.insert(Some(Box::new(listener))))
    }

    /// Adds a listener to all targets and their viewports.
    pub fn add_target_listener(&mut self, listener: impl TargetListener + 'static) -> ListenerId {
        ListenerId(self.listeners.target.insert(Box::new(listener)))
    }

    /// Adds a listener to the queue groups of all viewports.
    pub fn add_queue_listener(&mut self, listener: impl QueueListener + 'static) -> ListenerId {
        ListenerId(self.listeners.queue.insert(Box::new(listener)))
    }

    /// Removes a listener, and returns whether it was there. A frame listener may remove itself.
    pub fn remove_listener(&mut self, ListenerId(key): ListenerId) -> bool {
        let Listeners { frame, target, queue } = &mut self.listeners;
        frame.remove(key).is_some() || target.remove(key).is_some() || queue.remove(key).is_some()
    }

    /// Every listener hears the event, even after one has asked to stop.
    pub(super) fn notify(&mut self, event: impl Fn(&mut dyn FrameListener, &mut Self) -> Flow) -> Flow {
        let (mut flow, mut called, last) = (Flow::Continue, None, self.listeners.frame.last_key());
        while let Some(key) = self.listeners.frame.key_after(called).filter(|&key| Some(key) <= last) {
            called = Some(key);
            let Some(mut listener) = self.listeners.frame.get_mut(key).and_then(Option::take) else {
                continue;
            };
            if event(&mut *listener, self) == Flow::Stop {
                flow = Flow::Stop;
            }
            if let Some(slot) = self.listeners.frame.get_mut(key) {
                *slot = Some(listener);
            }
        }
        flow
    }
}
