//! Counts the calls that reach the driver, by standing between it and the backend.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};

/// How often each function was called.
pub type Calls = BTreeMap<&'static str, usize>;

thread_local! {
    static CALLS: RefCell<Option<Calls>> = const { RefCell::new(None) };
}

/// The calls that `work` makes to the functions that are watched.
pub fn calls_of(work: impl FnOnce()) -> Calls {
    CALLS.set(Some(Calls::new()));
    work();
    CALLS.take().unwrap()
}

macro_rules! watch {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        /// The address to use for a function of the driver, on this thread.
        pub fn intercept(name: &CStr, address: *const c_void) -> *const c_void {
            $(if name.to_bytes() == stringify!($name).as_bytes() && !address.is_null() {
                type Function = unsafe extern "system" fn($($type),*) $(-> $result)?;
                thread_local!(static REAL: Cell<Option<Function>> = const { Cell::new(None) });
                unsafe extern "system" fn counted($($argument: $type),*) $(-> $result)? {
                    CALLS.with_borrow_mut(|calls| {
                        calls.iter_mut().for_each(|calls| *calls.entry(stringify!($name)).or_default() += 1)
                    });
                    // SAFETY: the caller's promise is passed on.
                    unsafe { REAL.get().unwrap()($($argument),*) }
                }
                // SAFETY: the function of this name has this signature.
                REAL.set(Some(unsafe { std::mem::transmute::<*const c_void, Function>(address) }));
                return counted as *const c_void;
            })*
            address
        }
    };
}

watch! {
    glUseProgram(program: u32);
    glBindVertexArray(array: u32);
    glBindTexture(target: u32, texture: u32);
    glBindBufferRange(target: u32, slot: u32, buffer: u32, offset: isize, size: isize);
    glUniform1ui(location: i32, value: u32);
    glGenBuffers(count: i32, names: *mut u32);
    glDeleteBuffers(count: i32, names: *const u32);
    glBufferData(target: u32, size: isize, data: *const c_void, usage: u32);
    glMapBufferRange(target: u32, offset: isize, length: isize, access: u32) -> *mut c_void;
    glFinish();
}
