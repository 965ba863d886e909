//! Gives freed memory back to the system once the server is quiet.
//!
//! glibc keeps small freed blocks, so one large message would stay on the process's account for
//! good. The other systems' allocators give them back unasked.

/// Call it after each piece of work. A second after the last, the memory is released.
pub fn release_when_quiet() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::release_when_quiet();
}

/// For a process that is only this server. glibc would otherwise raise, with each large block that
/// is freed, how much each thread keeps for good, up to 64 MiB.
pub fn keep_little() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::keep_little();
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
    use std::time::Duration;

    const QUIET_TIME: Duration = Duration::from_secs(1);

    /// No thread is waiting.
    const RELEASED: u8 = 0;
    /// A thread is waiting, and there has been no work since it last looked.
    const QUIET: u8 = 1;
    const BUSY: u8 = 2;

    static STATE: AtomicU8 = AtomicU8::new(RELEASED);

    #[allow(unsafe_code)]
    // SAFETY: these are their signatures in glibc, and any thread may call them at any time.
    unsafe extern "C" {
        safe fn malloc_trim(keep_bytes: usize) -> c_int;
        safe fn mallopt(option: c_int, value: c_int) -> c_int;
    }

    pub fn keep_little() {
        const M_TRIM_THRESHOLD: c_int = -1;
        const M_MMAP_THRESHOLD: c_int = -3;
        mallopt(M_TRIM_THRESHOLD, 1 << 20);
        mallopt(M_MMAP_THRESHOLD, 512 << 10);
    }

    pub fn release_when_quiet() {
        if STATE.load(Relaxed) == BUSY || STATE.swap(BUSY, Relaxed) != RELEASED {
            return;
        }
        if std::thread::Builder::new().name("memory".into()).spawn(wait_and_release).is_err() {
            STATE.store(RELEASED, Relaxed);
        }
    }

    fn wait_and_release() {
        loop {
            STATE.store(QUIET, Relaxed);
            std::thread::sleep(QUIET_TIME);
            if STATE.compare_exchange(QUIET, RELEASED, Relaxed, Relaxed).is_ok() {
                malloc_trim(0);
                return;
            }
        }
    }
}
