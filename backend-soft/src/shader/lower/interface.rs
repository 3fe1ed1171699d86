//! An entry point's inputs and outputs, scalar by scalar.

use naga::{Binding, BuiltIn, Handle, Interpolation, Type, TypeInner};
use tercet_core::render_system::DeviceResult;

use super::{Item, Lowering};
use crate::shader::graph::{Op, Value};
use crate::shader::unsupported;

/// One scalar that enters or leaves a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::shader) enum Port {
    VertexIndex,
    InstanceIndex,
    FrontFacing,
    Position(u32),
    Location(Location),
}

/// One component of an attribute, a varying or the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::shader) struct Location {
    pub index: u32,
    pub component: u32,
    pub flat: bool,
}

impl Port {
    pub fn location(self) -> Option<Location> {
        match self {
            Self::Location(location) => Some(location),
            _ => None,
        }
    }

    fn new(binding: &Binding, component: u32) -> DeviceResult<Self> {
        Ok(match *binding {
            Binding::BuiltIn(BuiltIn::VertexIndex) => Self::VertexIndex,
            Binding::BuiltIn(BuiltIn::InstanceIndex) => Self::InstanceIndex,
            Binding::BuiltIn(BuiltIn::FrontFacing) => Self::FrontFacing,
            Binding::BuiltIn(BuiltIn::Position { .. }) => Self::Position(component),
            Binding::BuiltIn(other) => return Err(unsupported(other)),
            Binding::Location { location, interpolation, .. } => {
                let flat = interpolation == Some(Interpolation::Flat);
                Self::Location(Location { index: location, component, flat })
            }
        })
    }
}

impl Lowering<'_> {
    pub(super) fn entry_point(&mut self, index: usize) -> DeviceResult<Vec<(Port, Value)>> {
        let function = &self.module.entry_points[index].function;
        let mut arguments = Vec::new();
        for argument in &function.arguments {
            let ports = self.ports(argument.ty, argument.binding.as_ref())?;
            let inputs = ports.into_iter().map(|port| self.graph.push(Op::Input(port), Vec::new()));
            arguments.push(Item::Data(inputs.collect()));
        }
        let values = self.call(function, self.program.info().get_entry_point(index), arguments)?;
        let ports = function.result.as_ref().map(|result| self.ports(result.ty, result.binding.as_ref()));
        Ok(ports.transpose()?.into_iter().flatten().zip(values).collect())
    }

    fn ports(&self, ty: Handle<Type>, binding: Option<&Binding>) -> DeviceResult<Vec<Port>> {
        let mut ports = Vec::new();
        if let Some(binding) = binding {
            for component in 0..self.sizes[ty.index()] {
                ports.push(Port::new(binding, component as u32)?);
            }
        } else if let TypeInner::Struct { members, .. } = &self.module.types[ty].inner {
            for member in members {
                ports.extend(self.ports(member.ty, member.binding.as_ref())?);
            }
        }
        Ok(ports)
    }
}
