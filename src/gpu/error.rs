//! Vulkan's error codes as a cause and a remedy.

use anyhow::{Result, anyhow};
use ash::vk;
use gpu_allocator::AllocationError;

pub const INSTALL_A_DRIVER: &str = if cfg!(target_os = "macos") {
    "Install the Vulkan SDK, or: brew install vulkan-loader molten-vk"
} else if cfg!(windows) {
    "Install or update your GPU's driver"
} else {
    "Install or update your GPU's driver, or Mesa's software one (on Debian and Ubuntu: apt install libvulkan1 \
     mesa-vulkan-drivers)"
};

pub trait Explain<T> {
    /// `task` completes "could not ...".
    fn explain(self, task: &str) -> Result<T>;
}

impl<T> Explain<T> for Result<T, vk::Result> {
    fn explain(self, task: &str) -> Result<T> {
        self.map_err(|code| {
            let cause = match code {
                vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                    "out of memory. Try a smaller --size or scene, close other programs, or pick another --device"
                }
                vk::Result::ERROR_DEVICE_LOST => {
                    "the device was lost, usually to a driver reset. Run again; if it recurs, update the driver or \
                     pick another --device"
                }
                vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_INITIALIZATION_FAILED => {
                    &format!("no working Vulkan driver. {INSTALL_A_DRIVER}")
                }
                _ => "the driver refused. Update it, or pick another --device",
            };
            anyhow!("could not {task}: {cause} ({code:?})")
        })
    }
}

impl<T> Explain<T> for Result<T, AllocationError> {
    fn explain(self, task: &str) -> Result<T> {
        match self {
            Err(AllocationError::OutOfMemory) => Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY).explain(task),
            other => other.map_err(|error| anyhow!("could not {task}: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_name_a_cause_and_a_remedy() {
        let lost = Err::<(), _>(vk::Result::ERROR_DEVICE_LOST).explain("draw").unwrap_err().to_string();
        assert!(lost.starts_with("could not draw: the device was lost") && lost.contains("--device"), "{lost}");
        let full = Err::<(), _>(AllocationError::OutOfMemory).explain("allocate").unwrap_err().to_string();
        assert!(full.contains("out of memory") && full.contains("--size"), "{full}");
    }
}
