//! What has been logged. Tests share one process, so each looks for words of its own.

use std::sync::Mutex;

use log::{LevelFilter, Log, Metadata, Record};

struct Logs(Mutex<Vec<String>>);

static LOGS: Logs = Logs(Mutex::new(Vec::new()));

impl Log for Logs {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        self.0.lock().unwrap().push(format!("{} {}", record.level(), record.args()));
    }

    fn flush(&self) {}
}

pub fn capture() {
    if log::set_logger(&LOGS).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

pub fn with(words: &str) -> Vec<String> {
    LOGS.0.lock().unwrap().iter().filter(|line| line.contains(words)).cloned().collect()
}

#[track_caller]
pub fn only(words: &str) -> String {
    let [line] = with(words).try_into().unwrap_or_else(|all| panic!("`{words}` is in {all:#?}"));
    line
}
