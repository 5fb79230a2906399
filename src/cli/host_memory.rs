//! Tuning glibc's allocator, which is also a software driver's. It holds for the whole process, so the program does
//! this and not the library.

use anyhow::Result;

/// lavapipe frees its triangle bins after every pass. glibc would hand them back to the system and fault them in
/// again, which doubles the time that the vertex stage takes.
pub fn keep_freed() {
    keep_up_to(64 << 20);
}

/// For a viewer at rest, which would otherwise sit on 100 MB that it doesn't use, and for closing a software device.
/// What that one's threads free would stay in their arenas, where the next device's don't look.
pub fn handing_back_freed(work: Box<dyn FnOnce() -> Result<()>>) -> Result<()> {
    keep_up_to(0);
    let outcome = work();
    keep_freed();
    outcome
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn keep_up_to(bytes: i32) {
    // SAFETY: this sets the allocator's thresholds, and hands back only memory that is free.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, bytes);
        libc::mallopt(libc::M_TOP_PAD, bytes / 4);
        libc::malloc_trim(bytes as usize / 4);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn keep_up_to(_: i32) {}
