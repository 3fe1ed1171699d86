//! The interpreter. Each instruction loops over a whole batch, which spreads the cost of decoding it.

mod alu;
mod file;
mod math;
mod memory;
mod textures;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use tercet_core::render_system::{Row, Slots, TABLE_SLOTS, TextureBinding, TextureId, UNIFORM_SLOTS};

use super::code::{Alu, Instruction, Kernel, Operand, WIDTH};
use super::{Register, Stage};
use crate::texture::Texture;
use file::File;

/// What a draw's shaders read.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    /// Each starts at its block, at any alignment, and may run on past it.
    pub uniforms: [&'a [u8]; UNIFORM_SLOTS],
    pub tables: [&'a [Row]; TABLE_SLOTS],
    /// By texture slot.
    pub bindings: &'a [TextureBinding],
    pub textures: &'a Slots<TextureId, Texture>,
}

/// One thread's registers.
#[derive(Default)]
pub(crate) struct Machine {
    registers: Vec<Register>,
    /// The setup is left to the first run, which knows the level of SIMD, and may never come.
    set_up: bool,
}

impl Machine {
    /// Starts a draw. Until the next call, every run must be given this stage and these resources.
    pub fn bind<I>(&mut self, stage: &Stage<I>, _resources: &Resources) {
        if self.registers.len() < stage.code.registers {
            self.registers.resize(stage.code.registers, Register::zeroed());
        }
        self.set_up = false;
    }

    /// Where the caller writes the stage's inputs before each run, and reads its outputs after.
    ///
    /// The other registers hold the draw's state, and must be left alone.
    pub fn registers(&mut self) -> &mut [Register] {
        &mut self.registers
    }

    /// Runs the bound stage over the first `lanes` lanes, a multiple of 16. It may overwrite the inputs.
    pub fn run<I>(&mut self, level: Level, stage: &Stage<I>, resources: &Resources, lanes: usize) {
        if !std::mem::replace(&mut self.set_up, true) {
            execute(level, &stage.code.setup, &mut self.registers, resources, 1);
        }
        execute(level, &stage.code.batch, &mut self.registers, resources, lanes / WIDTH);
    }
}

/// What an operation gives for constants. It runs the real kernel, so folding cannot change a result.
pub(super) fn fold(alu: Alu, constants: &[u32]) -> u32 {
    let mut registers = [Register::zeroed(); 2];
    for (scalar, &bits) in registers[0].0.chunks_mut(WIDTH).zip(constants) {
        scalar.fill(bits);
    }
    let args = (0..constants.len()).map(Operand::scalar).collect();
    let code = [Instruction::Compute { kernel: Kernel::Alu(alu), to: Operand::scalar(0), args }];
    let textures = &Slots::default();
    let nothing =
        Resources { uniforms: Default::default(), tables: Default::default(), bindings: &[], textures };
    execute(Level::baseline(), &code, &mut registers, &nothing, 1);
    registers[0].0[0]
}

fn execute(
    level: Level,
    code: &[Instruction],
    registers: &mut [Register],
    resources: &Resources,
    vectors: usize,
) {
    dispatch!(level, simd => interpret(File::new(simd, registers, vectors), code, resources));
}

#[inline(always)]
fn interpret<S: Simd>(file: File<S>, code: &[Instruction], resources: &Resources) {
    let mut next = 0;
    while let Some(instruction) = code.get(next) {
        next += 1;
        match *instruction {
            Instruction::Compute { kernel, to, ref args } => match kernel {
                Kernel::Alu(alu) => alu::compute(file, alu, to, args),
                Kernel::Constant(bits) => file.lanes(to).set(0, u32x16::splat(file.simd, bits)),
                Kernel::Uniform { slot, offset } => {
                    memory::uniform(file, resources.uniforms[slot as usize], offset, to, args[0]);
                }
                Kernel::Pick => memory::pick(file, to, args[0], &args[1..]),
                _ => textures::read(file, resources, kernel, &[Some(to), None, None, None], args),
            },
            Instruction::Read { kernel, ref to, ref args } => match kernel {
                Kernel::Table(slot) => memory::table(file, resources.tables[slot as usize], to, args[0]),
                _ => textures::read(file, resources, kernel, to, args),
            },
            Instruction::Branch { mask, any, target } => {
                if file.any(mask) == any {
                    next = target;
                }
            }
            Instruction::Jump { target } => next = target,
        }
    }
}
