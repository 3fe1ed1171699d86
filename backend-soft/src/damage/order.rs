//! Gathers a frame's passes by target, so that all that a target samples is final before it is reviewed.

use tercet_core::render_system::{Frame, TextureId};

#[derive(Default)]
pub(crate) struct Order {
    passes: Vec<usize>,
    /// By texture id: the first and last pass that draw to it in this frame.
    spans: Vec<Option<(usize, usize)>>,
}

impl Order {
    /// Moves each pass down to its target's last. Where that could change the picture, or a pass leaves depth for
    /// later, it keeps their order and returns false.
    pub fn plan(&mut self, frame: &Frame) -> bool {
        self.passes.clear();
        self.passes.extend(0..frame.passes.len());
        self.spans.clear();
        for (index, pass) in frame.passes.iter().enumerate() {
            let id = usize::from(pass.color);
            self.spans.resize(self.spans.len().max(id + 1), None);
            self.spans[id].get_or_insert((index, index)).1 = index;
        }

        let span = |id: TextureId| self.spans.get(usize::from(id)).copied().flatten();
        let last = |index: usize| span(frame.passes[index].color).map_or(index, |span| span.1);
        let may_move = frame.passes.iter().enumerate().all(|(index, pass)| {
            let bindings = frame.draws_of(pass).iter().flat_map(|draw| frame.textures_of(draw));
            let mut sources = bindings.filter_map(|binding| span(binding.texture));
            pass.depth.is_none_or(|depth| !depth.keep)
                && sources.all(|(first, end)| end < index || first > last(index))
        });
        if may_move {
            self.passes.sort_unstable_by_key(|&index| (last(index), index));
        }
        may_move
    }

    /// The indices of the passes, in runs that have one target.
    pub fn runs<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = &'a [usize]> {
        self.passes.chunk_by(|&a, &b| frame.passes[a].color == frame.passes[b].color)
    }
}
