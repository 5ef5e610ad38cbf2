//! Bytes of any length, in either direction.

use std::ffi::{c_char, c_void};
use std::sync::Mutex;

use crate::error::{Fallible, ask, entry, spinney_result};
use crate::pointer::{Out, array, borrow, claim, create, destroy, is_claimed};

/// Bytes that grow. A function that fills a buffer replaces what was in it.
pub struct spinney_buffer(
    /// Always ends in a NUL, which doesn't count.
    Mutex<Vec<u8>>,
);

impl spinney_buffer {
    fn new() -> Self {
        Self(Mutex::new(vec![0]))
    }

    pub fn fill(&self, bytes: impl Into<Vec<u8>>) -> Fallible {
        let mut held = claim(&self.0, "buffer")?;
        *held = bytes.into();
        held.push(0);
        Ok(())
    }

    /// What a callback appends to a buffer of ours, or the reason why it fails.
    pub fn filled_by(
        callback: impl FnOnce(*mut Self) -> spinney_result,
    ) -> Result<Vec<u8>, String> {
        let mut buffer = Self::new();
        ask(|| callback(&raw mut buffer))?;
        let mut bytes = buffer.0.into_inner().map_err(|error| error.to_string())?;
        bytes.pop();
        Ok(bytes)
    }
}

/// Makes an empty buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_buffer_new(out: *mut *mut spinney_buffer) -> spinney_result {
    // SAFETY: the contract.
    unsafe { create(out, || Ok(spinney_buffer::new())) }
}

/// Frees a buffer that you made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_buffer_free(buffer: *mut spinney_buffer) -> spinney_result {
    // SAFETY: the contract.
    unsafe { destroy(buffer, |buffer| is_claimed(&buffer.0)) }
}

/// Copies bytes to a buffer's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_buffer_append(
    buffer: *mut spinney_buffer,
    bytes: *const c_void,
    size: usize,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract. The bytes are copied first, as they may be the buffer's own.
        let (buffer, mut bytes) = unsafe {
            (borrow(buffer, "buffer")?, array(bytes.cast::<u8>(), size, "bytes")?.to_vec())
        };
        let mut held = claim(&buffer.0, "buffer")?;
        held.pop();
        held.append(&mut bytes);
        held.push(0);
        Ok(())
    })
}

/// Lends a buffer's bytes until it is changed or freed. A NUL follows them, so text is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_buffer_view(
    buffer: *const spinney_buffer,
    bytes: *mut *const c_char,
    size: *mut usize,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let (buffer, bytes, size) = unsafe {
            (borrow(buffer, "buffer")?, Out::new(bytes, "bytes")?, Out::new(size, "size")?)
        };
        let held = claim(&buffer.0, "buffer")?;
        bytes.put(held.as_ptr().cast())?;
        size.put(held.len() - 1)
    })
}
