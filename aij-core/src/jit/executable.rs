//! Memory for machine code. No page is ever both writable and executable.
#![allow(unsafe_code)]

use std::io;

use crate::region::{GRANULE, protect};

const CHUNK_BYTES: usize = 256 << 10;

/// On Linux functions are packed together: a page for each would waste the instruction TLB. Other
/// systems cannot write to a page while it runs, so there each function starts a new one.
const ALIGNMENT: usize = if cfg!(target_os = "linux") { 64 } else { GRANULE };

/// Owns the code that is installed in it.
#[derive(Default)]
pub(super) struct ExecutableMemory {
    chunks: Vec<Mapping>,
    /// The bytes of the last chunk that hold code.
    used_bytes: usize,
}

/// Pages that are unmapped when this is dropped.
struct Mapping {
    start: usize,
    bytes: usize,
}

impl ExecutableMemory {
    /// Copies `code` to executable memory, and returns its address. Other threads may be running
    /// the code that was installed before.
    pub(super) fn install(&mut self, code: &[u8]) -> io::Result<usize> {
        if self.chunks.last().is_none_or(|chunk| self.used_bytes + code.len() > chunk.bytes) {
            let bytes = code.len().next_multiple_of(GRANULE).max(CHUNK_BYTES);
            self.chunks.push(Mapping::new_executable(bytes)?);
            self.used_bytes = 0;
        }
        let address = self.chunks[self.chunks.len() - 1].start + self.used_bytes;
        self.used_bytes += code.len().next_multiple_of(ALIGNMENT);
        // SAFETY: the code fits in the chunk, where no code has been.
        unsafe {
            self.chunks[self.chunks.len() - 1].write(address, code)?;
            #[cfg(not(target_arch = "x86_64"))]
            __clear_cache(address, address + code.len());
        }
        Ok(address)
    }
}

impl Mapping {
    fn new_executable(bytes: usize) -> io::Result<Self> {
        // Only a shared mapping can have an alias.
        let sharing = if cfg!(target_os = "linux") { libc::MAP_SHARED } else { libc::MAP_PRIVATE };
        let flags = sharing | libc::MAP_ANONYMOUS;
        // SAFETY: the system chooses an address that is not in use.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), bytes, EXECUTABLE, flags, -1, 0) };
        Self::from_result(start, bytes)
    }

    fn from_result(start: *mut libc::c_void, bytes: usize) -> io::Result<Self> {
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { start: start as usize, bytes })
    }

    /// Writes `code` at `address` through a temporary alias, so that the pages stay executable.
    ///
    /// # Safety
    /// The destination is in this mapping, and is not in use.
    #[cfg(target_os = "linux")]
    unsafe fn write(&self, address: usize, code: &[u8]) -> io::Result<()> {
        // SAFETY: with an old size of 0, `mremap` maps the same pages again and changes no mapping.
        unsafe {
            let start = libc::mremap(self.start as *mut _, 0, self.bytes, libc::MREMAP_MAYMOVE);
            let alias = Self::from_result(start, self.bytes)?;
            protect(alias.start, alias.bytes, WRITABLE)?;
            let destination = (alias.start + (address - self.start)) as *mut u8;
            destination.copy_from_nonoverlapping(code.as_ptr(), code.len());
        }
        Ok(())
    }

    /// Writes `code` at `address`.
    ///
    /// # Safety
    /// The destination is in this mapping, on pages that are not in use.
    #[cfg(not(target_os = "linux"))]
    unsafe fn write(&self, address: usize, code: &[u8]) -> io::Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            protect(address, code.len(), WRITABLE)?;
            (address as *mut u8).copy_from_nonoverlapping(code.as_ptr(), code.len());
            protect(address, code.len(), EXECUTABLE)
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this owns the pages. On failure they merely stay.
        unsafe { libc::munmap(self.start as *mut _, self.bytes) };
    }
}

const EXECUTABLE: libc::c_int = libc::PROT_READ | libc::PROT_EXEC;
const WRITABLE: libc::c_int = libc::PROT_READ | libc::PROT_WRITE;

#[cfg(not(target_arch = "x86_64"))]
unsafe extern "C" {
    fn __clear_cache(start: usize, end: usize);
}
