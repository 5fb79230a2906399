//! Tuning glibc's allocator, which is also a software driver's. It holds for the whole process, so the program does
//! this and not the library.

/// lavapipe frees its triangle bins after every pass. glibc would hand them back to the system and fault them in
/// again, which doubles the time that the vertex stage takes.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn keep_freed() {
    const KEPT_BYTES: i32 = 64 << 20;
    // SAFETY: this sets the allocator's thresholds, and hands back only memory that is free.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_BYTES);
        libc::mallopt(libc::M_TOP_PAD, KEPT_BYTES / 4);
        libc::malloc_trim(KEPT_BYTES as usize / 4);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_freed() {}
