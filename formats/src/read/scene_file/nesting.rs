//! Deep trees, read with no risk to the caller's stack.

use super::Node;
use crate::{Error, Result};

/// Each level of nodes takes two levels of JSON.
const MAX_DEPTH: usize = 4096;
/// Enough for the parser's frames even when they are not optimised. Only what is touched takes memory.
const STACK_PER_LEVEL: usize = 32 << 10;

/// A node, and where the file has it.
#[derive(Debug)]
pub struct Listed {
    pub spot: Spot,
    /// Its `children` have been taken out.
    pub keys: Node,
}

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The parent's place in the list.
    pub parent: Option<usize>,
    /// Its place among its siblings.
    pub sibling: usize,
}

/// Runs a parser that recurses, on a stack that is large enough for this JSON.
pub fn with_stack_for<T: Send>(json: &str, parse: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let depth = depth(json);
    if depth > MAX_DEPTH {
        return Err(Error::Limit { what: "levels of nesting", limit: MAX_DEPTH as u64 });
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size((depth + 16) * STACK_PER_LEVEL);
        let parser = thread.spawn_scoped(scope, parse).map_err(Error::Read)?;
        parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn depth(json: &str) -> usize {
    let (mut bytes, mut in_string, mut depth, mut deepest) = (json.bytes(), false, 0_usize, 0);
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => drop(bytes.next()),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// The nodes in the file's order, so that a parent comes before its children.
pub fn flatten(roots: Vec<Node>) -> Vec<Listed> {
    let (mut list, mut open) = (Vec::new(), vec![(None, roots.into_iter().enumerate())]);
    while let Some((parent, siblings)) = open.last_mut() {
        let Some((sibling, mut keys)) = siblings.next() else {
            open.pop();
            continue;
        };
        let spot = Spot { parent: *parent, sibling };
        open.push((Some(list.len()), std::mem::take(&mut keys.children).into_iter().enumerate()));
        list.push(Listed { spot, keys });
    }
    list
}

#[cfg(test)]
mod tests {
    #[test]
    fn brackets_in_strings_do_not_count() {
        assert_eq!(super::depth(r#"{"]]\"]": [{"\\": [1]}], "[[[[[": 0}"#), 4);
    }
}
