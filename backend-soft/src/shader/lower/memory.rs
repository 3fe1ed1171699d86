//! Variables, uniform blocks, and indexing into them and into values.

use std::ops::Range;

use naga::{ArraySize, Handle, Type, TypeInner, VectorSize};
use tercet_core::render_system::DeviceResult;

use super::{Item, Lowering};
use crate::shader::code::{Alu, Kernel};
use crate::shader::graph::{Graph, Value};
use crate::shader::unsupported;

#[derive(Clone, Debug)]
pub(super) enum Pointer {
    /// Part of a variable, `length` cells long, at the one of `starts` that `choice` counts to.
    Cells { starts: Vec<usize>, choice: Value, length: usize },
    /// Part of a uniform block, `offset + further` bytes in.
    Block { slot: u8, offset: u32, further: Value },
}

impl Pointer {
    pub fn block(slot: u32) -> Self {
        Self::Block { slot: slot as u8, offset: 0, further: Value::ZERO }
    }

    /// A range that holds every cell that it may point at.
    pub fn cells(&self) -> Range<usize> {
        match self {
            Self::Cells { starts, length, .. } => starts[0]..starts[starts.len() - 1] + length,
            Self::Block { .. } => 0..0,
        }
    }
}

/// The parts of a value that an index chooses among. A struct's member is the only one of its kind.
struct Parts {
    count: usize,
    first_scalar: usize,
    scalars: usize,
    first_byte: u32,
    bytes: u32,
}

impl Lowering<'_> {
    /// The number of scalars in a type.
    pub(super) fn size_of(&self, ty: &TypeInner) -> usize {
        match ty {
            TypeInner::Scalar(_) => 1,
            TypeInner::Struct { members, .. } => {
                members.iter().map(|member| self.sizes[member.ty.index()]).sum()
            }
            _ => self.elements(ty).map_or(0, |parts| parts.count.saturating_mul(parts.scalars)),
        }
    }

    /// Makes a variable, which is zero unless it has a first value.
    pub(super) fn allocate(&mut self, ty: Handle<Type>, first: Option<Vec<Value>>) -> DeviceResult<Item> {
        let (start, length) = (self.cells.len(), self.sizes[ty.index()]);
        self.spend(length)?;
        self.cells.extend(first.unwrap_or_else(|| vec![Value::ZERO; length]));
        Ok(Item::Pointer(Pointer::Cells { starts: vec![start], choice: Value::ZERO, length }))
    }

    /// Part of a value of type `ty`, or of what it points at. The index is unsigned, and is clamped.
    pub(super) fn access(&mut self, base: &Item, ty: &TypeInner, index: Value) -> DeviceResult<Item> {
        let ty = match *ty {
            TypeInner::Pointer { base, .. } => &self.module.types[base].inner,
            _ => ty,
        };
        let constant = self.graph.as_constant(index).map(|index| index as usize);
        let parts = self.member(ty, constant).or_else(|| self.elements(ty)).ok_or_else(|| unsupported(ty))?;
        let Parts { count, first_scalar, scalars, first_byte, bytes } = match constant {
            Some(index) => parts.only(index),
            None => parts,
        };
        let index = match count {
            1 => Value::ZERO,
            _ => self.graph.with_bits(Alu::UMin, index, count as u32 - 1),
        };
        let starts_from = |start: usize| (0..count).map(move |part| start + first_scalar + part * scalars);

        Ok(match *base {
            Item::Data(ref values) => {
                let starts: Vec<_> = starts_from(0).collect();
                self.spend(count * scalars)?;
                Item::Data(gather(&mut self.graph, values, &starts, index, scalars))
            }
            Item::Pointer(Pointer::Cells { ref starts, mut choice, .. }) => {
                if count > 1 {
                    let outer = self.graph.with_bits(Alu::IMul, choice, count as u32);
                    choice = self.graph.binary(Alu::IAdd, outer, index);
                }
                let starts = starts.iter().copied().flat_map(starts_from).collect();
                Item::Pointer(Pointer::Cells { starts, choice, length: scalars })
            }
            Item::Pointer(Pointer::Block { slot, offset, mut further }) => {
                if count > 1 {
                    let step = self.graph.with_bits(Alu::IMul, index, bytes);
                    further = self.graph.binary(Alu::IAdd, further, step);
                }
                Item::Pointer(Pointer::Block { slot, offset: offset + first_byte, further })
            }
            Item::Resource(slot) => return Err(unsupported(slot)),
        })
    }

    pub(super) fn load(&mut self, pointer: &Pointer, ty: &TypeInner) -> DeviceResult<Vec<Value>> {
        self.spend(pointer.cells().len())?;
        Ok(match *pointer {
            Pointer::Cells { ref starts, choice, length } => {
                gather(&mut self.graph, &self.cells, starts, choice, length)
            }
            Pointer::Block { slot, offset, further } => {
                let mut offsets = Vec::new();
                self.list_offsets(ty, offset, &mut offsets);
                let read = |offset| self.graph.kernel(Kernel::Uniform { slot, offset }, &[further]);
                offsets.into_iter().map(read).collect()
            }
        })
    }

    pub(super) fn store(&mut self, pointer: &Pointer, values: &[Value]) -> DeviceResult<()> {
        let Pointer::Cells { ref starts, choice, .. } = *pointer else { return Err(unsupported(pointer)) };
        for (number, &start) in starts.iter().enumerate() {
            let chosen = match starts.len() {
                1 => Value::TRUE,
                _ => self.graph.with_bits(Alu::IEqual, choice, number as u32),
            };
            for (cell, &value) in self.cells[start..].iter_mut().zip(values) {
                *cell = self.graph.select(chosen, value, *cell);
            }
        }
        self.spend(starts.len() * values.len())
    }

    fn elements(&self, ty: &TypeInner) -> Option<Parts> {
        let (count, scalars, bytes) = match *ty {
            TypeInner::Vector { size, .. } | TypeInner::ValuePointer { size: Some(size), .. } => {
                (size as usize, 1, 4)
            }
            TypeInner::Matrix { columns, rows, .. } => {
                (columns as usize, rows as usize, if rows == VectorSize::Bi { 8 } else { 16 })
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                (count.get() as usize, self.sizes[base.index()], stride)
            }
            _ => return None,
        };
        Some(Parts { count, first_scalar: 0, scalars, first_byte: 0, bytes })
    }

    fn member(&self, ty: &TypeInner, index: Option<usize>) -> Option<Parts> {
        let TypeInner::Struct { members, .. } = ty else { return None };
        let (member, before) = members.get(..=index?)?.split_last()?;
        let first_scalar = before.iter().map(|other| self.sizes[other.ty.index()]).sum();
        let scalars = self.sizes[member.ty.index()];
        Some(Parts { count: 1, first_scalar, scalars, first_byte: member.offset, bytes: 0 })
    }

    /// Lists where each scalar of a value lies in a uniform block.
    fn list_offsets(&self, ty: &TypeInner, start: u32, offsets: &mut Vec<u32>) {
        let types = &self.module.types;
        if let TypeInner::Struct { members, .. } = ty {
            for member in members {
                self.list_offsets(&types[member.ty].inner, start + member.offset, offsets);
            }
            return;
        }
        let Some(parts) = self.elements(ty) else { return offsets.push(start) };
        for start in (0..parts.count as u32).map(|part| start + part * parts.bytes) {
            match *ty {
                TypeInner::Array { base, .. } => self.list_offsets(&types[base].inner, start, offsets),
                _ => offsets.extend((0..parts.scalars as u32).map(|scalar| start + 4 * scalar)),
            }
        }
    }
}

impl Parts {
    fn only(self, index: usize) -> Self {
        let index = index.min(self.count - 1);
        let first_scalar = self.first_scalar + index * self.scalars;
        Self { count: 1, first_scalar, first_byte: self.first_byte + index as u32 * self.bytes, ..self }
    }
}

/// The `length` values from the one of `starts` that `choice` counts to.
fn gather(graph: &mut Graph, values: &[Value], starts: &[usize], choice: Value, length: usize) -> Vec<Value> {
    if let [start] = *starts {
        return values[start..start + length].to_vec();
    }
    let scalar = |at| graph.pick(choice, &starts.iter().map(|start| values[start + at]).collect::<Vec<_>>());
    (0..length).map(scalar).collect()
}
