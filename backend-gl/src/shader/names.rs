//! Takes the source's identifiers out of a module.
//!
//! No list of reserved words is complete: drivers have macros and keywords of their own, and so has naga's
//! output. Names that never reach the GLSL cannot collide with any of them.

use naga::{Function, Module, TypeInner};

/// Leaves the naming to naga, which numbers what has no name or the same name.
pub fn replace(module: &mut Module) {
    let structs: Vec<_> = module.types.iter().map(|(handle, ty)| (handle, ty.clone())).collect();
    for (handle, mut ty) in structs {
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            members.iter_mut().for_each(|member| member.name = None);
            // The arena holds no two equal types, and no WGSL identifier has a space.
            ty.name = Some(format!("Struct {}", handle.index()));
            module.types.replace(handle, ty);
        }
    }
    // A constant with no name would be written out wherever it is used.
    module.constants.iter_mut().for_each(|(_, constant)| constant.name = Some("fixed_value".into()));
    module.global_variables.iter_mut().for_each(|(_, global)| global.name = None);
    module.functions.iter_mut().for_each(|(_, function)| replace_in_function(function));
    module.entry_points.iter_mut().for_each(|entry| replace_in_function(&mut entry.function));
}

fn replace_in_function(function: &mut Function) {
    function.name = None;
    function.arguments.iter_mut().for_each(|argument| argument.name = None);
    function.local_variables.iter_mut().for_each(|(_, local)| local.name = None);
}
