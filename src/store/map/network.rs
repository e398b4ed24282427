//! Telling whether a map is on a network file system.
//!
//! SQLite's write-ahead log needs memory that every reader and writer shares. Machines cannot share it, so a reader on
//! one machine could damage a map that another machine is scanning into.

use std::path::Path;

/// Linux names each kind of file system by a number.
#[cfg(target_os = "linux")]
pub fn is_remote(path: &Path) -> bool {
    const REMOTE_KINDS: [u32; 11] = [
        0x0000_6969, // NFS
        0x0000_517b, // SMB
        0xff53_4d42, // CIFS
        0xfe53_4d42, // SMB 2
        0x0bd0_0bd0, // Lustre
        0x4750_4653, // GPFS
        0x1983_0326, // BeeGFS
        0x00c3_6400, // Ceph
        0x5346_414f, // AFS
        0x0102_1997, // 9P
        0x6573_5546, // FUSE, as for SSHFS
    ];
    rustix::fs::statfs(path).is_ok_and(|system| REMOTE_KINDS.contains(&(system.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub fn is_remote(path: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(path).is_ok_and(|system| system.f_flags & MNT_LOCAL == 0)
}

/// Windows resolves a mapped drive's letter to the name of its share.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn is_remote(path: &Path) -> bool {
    use std::path::{Component, Prefix};
    path.canonicalize().is_ok_and(|path| {
        matches!(path.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::VerbatimUNC(..)))
    })
}
