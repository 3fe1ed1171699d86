//! A repair to naga's SPIR-V.
//!
//! To clamp the unsigned coordinates of a `textureLoad`, naga makes an unsigned vector out of signed ones. That
//! is invalid, though some drivers let it pass.

use foldhash::HashMap;

const HEADER_WORDS: usize = 5;
/// The word of the header that holds one more than the highest id.
const BOUND: usize = 3;

// An instruction's first word has its length above its code.
const TYPE_VECTOR: u32 = 4 << 16 | 23;
const CONSTANT_OF_32_BITS: u32 = 4 << 16 | 43;
const CONSTANT_COMPOSITE: u32 = 44;

/// Gives each constant vector parts of its own component type, with the same bits as before.
pub(crate) fn with_well_typed_vectors(code: &[u32]) -> Vec<u32> {
    let (header, mut rest) = code.split_at(HEADER_WORDS);
    let mut repaired = header.to_vec();
    let (mut components, mut constants) = (HashMap::default(), HashMap::default());
    while let Some(first) = rest.first() {
        let mut instruction = rest[..(first >> 16) as usize].to_vec();
        rest = &rest[instruction.len()..];
        match instruction[..] {
            [TYPE_VECTOR, id, component, _] => _ = components.insert(id, component),
            [CONSTANT_OF_32_BITS, kind, id, bits] => _ = constants.insert(id, (kind, bits)),
            [first, vector, _, ref mut parts @ ..] if first & 0xffff == CONSTANT_COMPOSITE => {
                for part in parts {
                    if let (Some(&wanted), Some(&(kind, bits))) =
                        (components.get(&vector), constants.get(part))
                        && kind != wanted
                    {
                        *part = repaired[BOUND];
                        repaired[BOUND] += 1;
                        repaired.extend([CONSTANT_OF_32_BITS, wanted, *part, bits]);
                    }
                }
            }
            _ => {}
        }
        repaired.append(&mut instruction);
    }
    repaired
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_part_of_the_wrong_type_is_replaced() {
        let (signed, unsigned, vector, signed_one, unsigned_two) = (1, 2, 3, 4, 5);
        let module = |bound, added: &[u32], part| {
            let instructions: [&[u32]; 6] = [
                &[0, 0, 0, bound, 0],
                &[TYPE_VECTOR, vector, unsigned, 2],
                &[CONSTANT_OF_32_BITS, signed, signed_one, 1],
                &[CONSTANT_OF_32_BITS, unsigned, unsigned_two, 2],
                added,
                &[5 << 16 | CONSTANT_COMPOSITE, vector, 6, part, unsigned_two],
            ];
            instructions.concat()
        };
        let valid = module(8, &[CONSTANT_OF_32_BITS, unsigned, 7, 1], 7);
        assert_eq!(with_well_typed_vectors(&module(7, &[], signed_one)), valid);
        assert_eq!(with_well_typed_vectors(&valid), valid);
    }
}
