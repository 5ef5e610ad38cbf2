//! Putting a finished file in the place of another.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

/// How long to wait for another program to close a file: up to this many pauses.
const PAUSES: u32 = 40;
const PAUSE: Duration = Duration::from_millis(25);
/// Time enough for a program that only reads a file and closes it.
const PAUSES_BEFORE_OVERWRITING: u32 = 8;

/// Renames `finished` to `path`, so that no reader sees half of it and a crash loses nothing.
/// `finished` is gone afterwards, unless the error says that it holds the only whole copy.
///
/// Windows may refuse that while another program has `path` open. If that lasts, the file is
/// overwritten instead, with `finished` as the backup.
pub fn move_over(finished: &Path, path: &Path) -> io::Result<()> {
    let mut pauses = 0;
    let result = loop {
        match fs::rename(finished, path) {
            Ok(()) => return Ok(()),
            Err(error) if !may_be_open(&error, path) => break Err(error),
            Err(_) if pauses < PAUSES_BEFORE_OVERWRITING => {}
            Err(_) => match fs::File::options().write(true).open(path) {
                Ok(file) => {
                    overwrite(file, finished).map_err(|error| {
                        let copy = finished.display();
                        io::Error::other(format!("{error}; the new contents are in `{copy}`"))
                    })?;
                    break Ok(());
                }
                Err(error) if pauses == PAUSES => break Err(error),
                Err(_) => {}
            },
        }
        thread::sleep(PAUSE);
        pauses += 1;
    };
    // A stray copy is no reason to report a failure.
    _ = fs::remove_file(finished);
    result
}

fn may_be_open(error: &io::Error, path: &Path) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
        // Overwriting would follow a link.
        && path.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn overwrite(mut file: fs::File, finished: &Path) -> io::Result<()> {
    let contents = fs::read(finished)?;
    file.write_all(&contents)?;
    // Cut last, so that a reader never finds the file empty.
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}
