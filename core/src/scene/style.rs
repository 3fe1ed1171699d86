//! The properties that most nodes leave as they are. Those nodes share one copy.

use crate::{Color, queue_group};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub color: Color,
    pub global_z: f32,
    pub mask: u32,
    pub priority: u16,
    pub queue: u8,
    pub visible: bool,
    pub is_group: bool,
    pub is_layer: bool,
}

impl Style {
    pub const DEFAULT: Self = Self {
        color: Color::WHITE,
        global_z: 0.0,
        mask: 1,
        priority: 100,
        queue: queue_group::MAIN,
        visible: true,
        is_group: false,
        is_layer: false,
    };
}

pub(crate) struct Styles {
    /// For each node, its place in `list`. The first is the shared default.
    places: Vec<u32>,
    list: Vec<Style>,
    free: Vec<u32>,
}

impl Styles {
    pub fn new() -> Self {
        Self { places: Vec::new(), list: vec![Style::DEFAULT], free: Vec::new() }
    }

    /// Makes room for one more node.
    pub fn push(&mut self) {
        self.places.push(0);
    }

    #[inline]
    pub fn get(&self, node: u32) -> &Style {
        &self.list[self.places[node as usize] as usize]
    }

    /// Equal for nodes that share their style.
    #[inline]
    pub fn place(&self, node: u32) -> u32 {
        self.places[node as usize]
    }

    /// Gives the node a copy of its own, if it has none yet.
    #[inline]
    pub fn get_mut(&mut self, node: u32) -> &mut Style {
        let place = &mut self.places[node as usize];
        if *place == 0 {
            *place = self.free.pop().unwrap_or(self.list.len() as u32);
            self.list.resize(self.list.len().max(*place as usize + 1), Style::DEFAULT);
        }
        &mut self.list[*place as usize]
    }

    pub fn reset(&mut self, node: u32) {
        let place = std::mem::take(&mut self.places[node as usize]);
        self.list[place as usize] = Style::DEFAULT;
        self.free.extend((place != 0).then_some(place));
    }
}
