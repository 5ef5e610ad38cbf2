//! Recording agents, for `spinney why` and `spinney view`.

use std::ffi::c_char;

#[cfg(feature = "record")]
use spinney_record::Recorder;

use crate::agents::spinney_agent;
use crate::buffer::spinney_buffer;
use crate::crowd::{spinney_crowd, with_crowd};
use crate::error::{Failure, SPINNEY_ERROR_IO, entry, spinney_result};
use crate::pointer::{borrow, create, destroy, text};
use crate::variables::one_or_all;

/// Records chosen agents of any number of crowds. Threads may share it.
pub struct spinney_recorder {
    #[cfg(feature = "record")]
    recorder: Recorder,
    is_in_memory: bool,
}

/// Makes a recorder that writes each tick to a file, replacing any that is there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_recorder_to_file(
    path: *const c_char,
    out: *mut *mut spinney_recorder,
) -> spinney_result {
    let make = || {
        needs!("record", {
            // SAFETY: the contract.
            let path = unsafe { text(path, "path") }?;
            let recorder = Recorder::create(path).map_err(|error| {
                Failure::new(SPINNEY_ERROR_IO, format_args!("can't record to {path}: {error}"))
            })?;
            Ok(spinney_recorder { recorder, is_in_memory: false })
        })
    };
    // SAFETY: the contract.
    unsafe { create(out, make) }
}

/// Makes a recorder that keeps the newest ticks that fit in about `bytes` of memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_recorder_in_memory(
    bytes: usize,
    out: *mut *mut spinney_recorder,
) -> spinney_result {
    let make = || {
        needs!("record", {
            Ok(spinney_recorder { recorder: Recorder::in_memory(bytes), is_in_memory: true })
        })
    };
    // SAFETY: the contract.
    unsafe { create(out, make) }
}

/// Fills `file` with what a recorder in memory holds, as the bytes of a recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_recorder_export(
    recorder: *const spinney_recorder,
    file: *mut spinney_buffer,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let (recorder, file) = unsafe { (borrow(recorder, "recorder")?, borrow(file, "file")?) };
        if !recorder.is_in_memory {
            return Err(Failure::argument("this recorder writes to a file, and keeps nothing"));
        }
        needs!("record", { file.fill(recorder.recorder.recording().to_bytes()) })
    })
}

/// Writes what has happened since the last tick. It gives the error of any write that has failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_recorder_flush(
    recorder: *const spinney_recorder,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let recorder = unsafe { borrow(recorder, "recorder") }?;
        needs!("record", {
            recorder.recorder.flush().map_err(|error| {
                Failure::new(SPINNEY_ERROR_IO, format_args!("the recording is cut short: {error}"))
            })
        })
    })
}

/// Frees a recorder's handle. Its crowds go on recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_recorder_free(recorder: *mut spinney_recorder) -> spinney_result {
    // SAFETY: the contract.
    unsafe { destroy(recorder, |_| false) }
}

/// Gives a crowd a recorder in place of any that it has, or with null takes it away. `name` is the
/// crowd's in the recording. No agent is recorded until `spinney_crowd_record` says so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_set_recorder(
    crowd: *mut spinney_crowd,
    recorder: *const spinney_recorder,
    name: *const c_char,
) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        with_crowd(crowd, |held| {
            needs!("record", {
                let new = match recorder.as_ref() {
                    Some(it) => Some(held.crowd.attach(it.recorder.observer(text(name, "name")?))),
                    None => None,
                };
                let old = std::mem::replace(&mut held.recorder, new);
                Ok(old.map_or(Ok(()), |old| held.crowd.detach(old))?)
            })
        })
    }
}

/// Starts or stops recording an agent. `SPINNEY_ALL` includes those to come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_record(
    crowd: *mut spinney_crowd,
    agent: spinney_agent,
    on: bool,
) -> spinney_result {
    let record = |held: &mut crate::crowd::Held| {
        let observer =
            held.recorder.ok_or_else(|| Failure::argument("the crowd has no recorder"))?;
        let crowd = &mut held.crowd;
        Ok(match (one_or_all(agent), on) {
            (Some(id), true) => crowd.observe(observer, id),
            (Some(id), false) => crowd.unobserve(observer, id),
            (None, true) => crowd.observe_all(observer),
            (None, false) => return Err(Failure::argument("to stop all, take the recorder away")),
        }?)
    };
    // SAFETY: the contract.
    unsafe { with_crowd(crowd, record) }
}
