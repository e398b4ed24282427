//! Warning about a GPU that Linux lists but that no back end can use. This is common in containers.

use super::cuda::NVIDIA;
use std::{fs, path::Path};

const AMD: u32 = 0x1002;
const INTEL: u32 = 0x8086;
/// The top byte of the PCI class of a display controller.
const DISPLAY_CLASS: u32 = 0x03;

const NVIDIA_REMEDY: &str = "Install the Vulkan loader and the Vulkan part of NVIDIA's driver: libvulkan1, with \
    nvidia-vulkan-icd on Debian or libnvidia-gl-VERSION on Ubuntu. A container needs libvulkan1, libegl1 and \
    libxext6, and must be started with the GPU and with NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility";
const MESA_REMEDY: &str = "Install Mesa's Vulkan drivers: mesa-vulkan-drivers on Debian, Ubuntu and Fedora. \
    You must also be allowed to open /dev/dri, usually as a member of the group `render`, and a container must \
    be given that folder";
const WSL_WARNING: &str = "Windows shares a GPU with WSL, but no Vulkan or OpenGL driver here can use it. Run \
    dfmap's Windows build instead";

/// The warnings for the user. `root` is the root of the file system, and `seen_vendors` are the makers of the
/// real GPUs that were found. Only Linux has the files that this reads. Other systems come with working
/// drivers.
pub fn unseen_gpu_warnings(root: &Path, seen_vendors: &[u32]) -> Vec<String> {
    let warning = |maker, remedy| {
        format!("this machine has an {maker} GPU, but no Vulkan or OpenGL driver can use it. {remedy}")
    };
    let present = display_vendors(root);
    let mut warnings = Vec::new();
    // A sandbox may hide the PCI bus, and still have the driver's device file.
    let has_nvidia = present.contains(&NVIDIA) || root.join("dev/nvidiactl").exists();
    if has_nvidia && !seen_vendors.contains(&NVIDIA) {
        warnings.push(warning("NVIDIA", NVIDIA_REMEDY));
    }
    // If there is another GPU, an AMD or Intel GPU is usually built into the processor, and is unused on
    // purpose.
    if seen_vendors.is_empty() && !has_nvidia {
        let makers = [(AMD, "AMD"), (INTEL, "Intel")].into_iter();
        let unseen = makers.filter(|(vendor, _)| present.contains(vendor));
        warnings.extend(unseen.map(|(_, maker)| warning(maker, MESA_REMEDY)));
        if root.join("dev/dxg").exists() {
            warnings.push(WSL_WARNING.into());
        }
    }
    warnings
}

/// The maker of each display controller on the PCI bus.
fn display_vendors(root: &Path) -> Vec<u32> {
    let vendor = |device: fs::DirEntry| {
        let number = |name| {
            let text = fs::read_to_string(device.path().join(name)).ok()?;
            u32::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok()
        };
        if number("class")? >> 16 == DISPLAY_CLASS { number("vendor") } else { None }
    };
    let devices = fs::read_dir(root.join("sys/bus/pci/devices")).into_iter().flatten();
    devices.filter_map(Result::ok).filter_map(vendor).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The warnings on a machine with these PCI devices, each a class and a vendor, and these device files.
    fn warnings(devices: &[(u32, u32)], files: &[&str], seen: &[u32]) -> String {
        let root = tempfile::tempdir().unwrap();
        for (slot, (class, vendor)) in devices.iter().enumerate() {
            let folder = root.path().join(format!("sys/bus/pci/devices/{slot}"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("class"), format!("{class:#08x}\n")).unwrap();
            fs::write(folder.join("vendor"), format!("{vendor:#06x}\n")).unwrap();
        }
        fs::create_dir(root.path().join("dev")).unwrap();
        for name in files {
            fs::write(root.path().join("dev").join(name), "").unwrap();
        }
        unseen_gpu_warnings(root.path(), seen).join("\n")
    }

    #[test]
    fn a_gpu_without_a_driver_is_named_with_what_to_install() {
        assert!(warnings(&[(0x03_0200, NVIDIA)], &[], &[]).contains("NVIDIA_DRIVER_CAPABILITIES"));
        assert!(warnings(&[], &["nvidiactl"], &[]).contains("an NVIDIA GPU"));
        assert!(warnings(&[(0x03_0000, AMD)], &[], &[]).contains("mesa-vulkan-drivers"));
        assert!(warnings(&[], &["dxg"], &[]).contains("Windows build"));
        let laptop = [(0x03_0000, INTEL), (0x03_0200, NVIDIA)];
        assert!(warnings(&laptop, &[], &[INTEL]).contains("an NVIDIA GPU"));
        assert_eq!(warnings(&laptop, &[], &[NVIDIA]), "");
    }

    #[test]
    fn other_devices_are_no_gpus() {
        let network_card = (0x02_0000, INTEL);
        let servers_console = (0x03_0000, 0x1a03);
        assert_eq!(warnings(&[network_card, servers_console], &[], &[]), "");
        assert_eq!(warnings(&[], &[], &[]), "");
    }
}
