//! Reads of textures and tables.

use naga::{Expression, Handle, ImageQuery, SampleLevel, ScalarKind};
use tercet_core::render_system::{DeviceResult, TABLE_WIDTH};
use tercet_core::shader::Slot;

use super::{Frame, Item, Lowering};
use crate::shader::code::{Alu, Kernel};
use crate::shader::graph::Value;
use crate::shader::unsupported;

impl<'a> Lowering<'a> {
    pub(super) fn image(
        &mut self,
        frame: &mut Frame<'a>,
        expression: &Expression,
    ) -> DeviceResult<Vec<Value>> {
        match *expression {
            Expression::ImageSample {
                image, coordinate, offset, level, clamp_to_edge, gather: None, ..
            } => {
                let slot = self.texture(frame, image)?;
                let mut uv = self.data(frame, coordinate)?;
                if clamp_to_edge {
                    self.clamp_to_edge(slot, &mut uv);
                }
                let mut texels = [0; 2];
                for (texels, value) in
                    texels.iter_mut().zip(offset.map_or(Ok(Vec::new()), |offset| self.data(frame, offset))?)
                {
                    *texels = self.graph.as_constant(value).ok_or_else(|| unsupported(expression))? as i8;
                }
                let detail = self.detail(frame, slot, level, &uv)?;
                Ok(self.graph.read(Kernel::Sample { slot, offset: texels }, &[uv[0], uv[1], detail]))
            }
            Expression::ImageLoad { image, coordinate, level, .. } => {
                let mut at = self.data(frame, coordinate)?;
                if let Item::Resource(Slot::Table(slot)) = *self.item(frame, image)? {
                    let row = self.row(at[0], at[1]);
                    return Ok(self.graph.read(Kernel::Table(slot as u8), &[row]));
                }
                if self.kind_of(frame, coordinate) == ScalarKind::Uint {
                    at.iter_mut().for_each(|at| *at = self.graph.with_bits(Alu::UMin, *at, i32::MAX as u32));
                }
                let (slot, level) = (self.texture(frame, image)?, self.level(frame, level)?);
                Ok(self.graph.read(Kernel::Texel(slot), &[at[0], at[1], level]))
            }
            Expression::ImageQuery { image, query: ImageQuery::Size { level } } => {
                let (slot, level) = (self.texture(frame, image)?, self.level(frame, level)?);
                Ok(self.graph.read(Kernel::Size(slot), &[level]))
            }
            _ => Err(unsupported(expression)),
        }
    }

    fn texture(&mut self, frame: &mut Frame<'a>, image: Handle<Expression>) -> DeviceResult<u8> {
        match self.item(frame, image)? {
            &Item::Resource(Slot::Texture(slot)) => Ok(slot as u8),
            other => Err(unsupported(other)),
        }
    }

    fn level(&mut self, frame: &mut Frame<'a>, level: Option<Handle<Expression>>) -> DeviceResult<Value> {
        level.map_or(Ok(Value::ZERO), |level| self.natural(frame, level))
    }

    fn full_size(&mut self, slot: u8) -> [Value; 2] {
        let size = self.graph.read(Kernel::Size(slot), &[Value::ZERO]);
        [size[0], size[1]].map(|side| self.graph.unary(Alu::FromSigned, side))
    }

    fn clamp_to_edge(&mut self, slot: u8, uv: &mut [Value]) {
        let (half, one) = (self.graph.float(0.5), self.graph.float(1.0));
        for (at, side) in uv.iter_mut().zip(self.full_size(slot)) {
            let least = self.graph.binary(Alu::Div, half, side);
            let most = self.graph.binary(Alu::Sub, one, least);
            *at = self.graph.clamp(ScalarKind::Float, *at, least, most);
        }
    }

    fn detail(
        &mut self,
        frame: &mut Frame<'a>,
        slot: u8,
        level: SampleLevel,
        uv: &[Value],
    ) -> DeviceResult<Value> {
        let bias = match level {
            SampleLevel::Zero => return Ok(Value::ZERO),
            SampleLevel::Exact(level) => return self.scalar(frame, level),
            SampleLevel::Gradient { x, y } => {
                let size = self.full_size(slot);
                let [right, down] = [self.data(frame, x)?, self.data(frame, y)?].map(|gradient| {
                    let texels = self.graph.each(Alu::Mul, &gradient, &size);
                    self.graph.dot(&texels, &texels)
                });
                let longer = self.graph.binary(Alu::Max, right, down);
                let twice = self.graph.unary(Alu::Log2, longer);
                return Ok(self.graph.with_float(Alu::Mul, twice, 0.5));
            }
            SampleLevel::Auto => Value::ZERO,
            SampleLevel::Bias(bias) => self.scalar(frame, bias)?,
        };
        let detail = self.graph.kernel(Kernel::Detail(slot), uv);
        self.graph.derivatives.push((detail, self.active));
        Ok(self.graph.binary(Alu::Add, detail, bias))
    }

    /// The row of a table at a texel. The engine's WGSL splits a row's number in two, which this undoes.
    fn row(&mut self, x: Value, y: Value) -> Value {
        let graph = &mut self.graph;
        let (mask, shift) = (graph.constant(TABLE_WIDTH - 1), graph.constant(TABLE_WIDTH.ilog2()));
        if let Some(&[row, _]) = graph.as_alu(x, Alu::And)
            && graph[x].args[1] == mask
            && graph.as_alu(y, Alu::UShr) == Some(&[row, shift])
        {
            return row;
        }
        let above = graph.binary(Alu::Shl, y, shift);
        graph.binary(Alu::IAdd, above, x)
    }
}
