//! Waiting for another process.

use std::time::Duration;

/// Waits for something that is bound to happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let in_time = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        happened()
    });
    assert!(in_time, "gave up waiting until {what}");
}

/// A process whose parent has not yet collected it has ended too.
#[track_caller]
pub fn wait_until_gone(pid: &str) {
    let stat = || std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    wait_until("the process is gone", || stat().map_or(true, |stat| stat.contains(") Z")));
}
