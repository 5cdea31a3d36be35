//! Ctrl-C and SIGTERM: at once when idle, after cleaning up when there is something to clean.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// The shell's code for a program that was ended by Ctrl-C.
const INTERRUPTED: i32 = 130;
const PANICKED: i32 = 101;
const TIME_TO_WIND_DOWN: Duration = Duration::from_secs(5);

/// Only the program calls this: a library leaves its host's signals alone.
#[cfg(feature = "cli")]
pub fn install_handler() {
    // Without a handler the default action still ends the program, so a failure is no reason to stop.
    let _ = ctrlc::set_handler(|| {
        REQUESTED.store(true, SeqCst);
        if DEFERRALS.load(SeqCst) == 0 {
            std::process::exit(INTERRUPTED);
        }
    });
    // Where a panic does not unwind, no destructor would stop the agents. So it interrupts them.
    if cfg!(panic = "abort") {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            REQUESTED.store(true, SeqCst);
            if DEFERRALS.load(SeqCst) > 0 {
                std::thread::sleep(TIME_TO_WIND_DOWN);
            }
            std::process::exit(PANICKED);
        }));
    }
}

pub fn requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// While one lives, a signal only sets [`requested`], and the holder must wind down by itself.
pub struct Deferral(());

impl Deferral {
    pub fn begin() -> Self {
        DEFERRALS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}
