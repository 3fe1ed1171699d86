//! Puts targets in order, once it is known what each one samples.

/// Targets are numbered in the order that they have when none samples another.
#[derive(Default)]
pub(crate) struct Schedule {
    /// Each (reader, source) pair, sorted.
    reads: Vec<(usize, usize)>,
    /// The pairs that lie on a cycle, sorted.
    feedback: Vec<(usize, usize)>,
    order: Vec<usize>,
    marked: Vec<bool>,
    pending: Vec<usize>,
}

impl Schedule {
    /// Orders `targets` so that each comes after those that it reads, cycles aside.
    pub fn plan(&mut self, targets: usize, reads: impl Iterator<Item = (usize, usize)>) {
        self.reads.clear();
        self.reads.extend(reads);
        self.reads.sort_unstable();
        self.reads.dedup();
        self.feedback.clear();
        for index in 0..self.reads.len() {
            let (reader, source) = self.reads[index];
            if self.reaches(targets, source, reader) {
                self.feedback.push((reader, source));
            }
        }

        self.order.clear();
        self.unmark(targets);
        for target in 0..targets {
            self.pending.push(target);
            while let Some(&reader) = self.pending.last() {
                let mut sources = sources(&self.reads, reader);
                match sources
                    .find(|&source| !self.marked[source] && !self.sees_previous_frame(reader, source))
                {
                    Some(source) => self.pending.push(source),
                    None if std::mem::replace(&mut self.marked[reader], true) => drop(self.pending.pop()),
                    None => self.order.push(reader),
                }
            }
        }
    }

    pub fn order(&self) -> &[usize] {
        &self.order
    }

    pub fn sees_previous_frame(&self, reader: usize, source: usize) -> bool {
        self.feedback.binary_search(&(reader, source)).is_ok()
    }

    fn reaches(&mut self, targets: usize, from: usize, to: usize) -> bool {
        self.unmark(targets);
        self.pending.push(from);
        while let Some(target) = self.pending.pop() {
            if !std::mem::replace(&mut self.marked[target], true) {
                self.pending.extend(sources(&self.reads, target));
            }
        }
        self.marked[to]
    }

    fn unmark(&mut self, targets: usize) {
        self.marked.clear();
        self.marked.resize(targets, false);
    }
}

fn sources(reads: &[(usize, usize)], reader: usize) -> impl Iterator<Item = usize> {
    let first = reads.partition_point(|read| read.0 < reader);
    reads[first..].iter().take_while(move |read| read.0 == reader).map(|read| read.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_come_first_and_cycles_see_the_previous_frame() {
        let reads = [(0, 3), (3, 2), (2, 3), (1, 1), (2, 4)];
        let mut schedule = Schedule::default();
        schedule.plan(5, reads.into_iter());
        assert_eq!(schedule.order(), [3, 0, 1, 4, 2]);
        let previous = reads.map(|(reader, source)| schedule.sees_previous_frame(reader, source));
        assert_eq!(previous, [false, true, true, true, false]);
    }
}
