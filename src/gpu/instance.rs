//! The Vulkan loader and instance, and the validation layer's messages.

use super::error::{Explain, INSTALL_A_DRIVER};
use anyhow::{Result, anyhow, ensure};
use ash::{ext, vk};
use std::{
    ffi::{CStr, c_char, c_void},
    sync::{Arc, Mutex},
};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Validation warnings and errors. It can outlive the instance, to hear of objects that were never destroyed.
#[derive(Clone, Default)]
pub struct Complaints(Arc<Mutex<Vec<String>>>);

impl Complaints {
    /// Fails if there have been any since the last call.
    pub fn check(&self) -> Result<()> {
        let complaints = std::mem::take(&mut *super::device::lock(&self.0));
        ensure!(complaints.is_empty(), "Vulkan validation failed:\n{}", complaints.join("\n"));
        Ok(())
    }
}

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    pub complaints: Complaints,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

impl Instance {
    pub fn new(validate: bool, surface_extensions: &[*const c_char]) -> Result<Self> {
        let entry = load()?;
        let offers = |layer: Option<&CStr>, name: &CStr| {
            let offered = unsafe { entry.enumerate_instance_extension_properties(layer) }.unwrap_or_default();
            offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
        };

        let application = vk::ApplicationInfo::default().application_name(c"burnish").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let mut extensions = surface_extensions.to_vec();
        let has_debug_utils = offers(None, ext::debug_utils::NAME);
        if has_debug_utils {
            extensions.push(ext::debug_utils::NAME.as_ptr());
        }
        // Without this, the loader hides MoltenVK.
        if cfg!(target_os = "macos") && offers(None, ash::khr::portability_enumeration::NAME) {
            extensions.push(ash::khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        // Layers since 1.4 overlook what shaders read and write unless they are told to look.
        let on = vk::TRUE.to_ne_bytes();
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
            let setting = vk::LayerSettingEXT::default().layer_name(VALIDATION_LAYER).setting_name(name);
            vk::LayerSettingEXT { value_count: 1, ..setting.ty(vk::LayerSettingTypeEXT::BOOL32).values(&on) }
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        if validate {
            ensure!(
                has_debug_utils && offers(Some(VALIDATION_LAYER), ext::debug_utils::NAME),
                "validation needs the Khronos validation layer. Install the Vulkan SDK, or on Debian and Ubuntu: apt \
                 install vulkan-validationlayers"
            );
            info = info.enabled_layer_names(&layers);
            // The layer reads its settings without their extension being named, which a loader older than it refuses.
            if offers(Some(VALIDATION_LAYER), ext::layer_settings::NAME) {
                info = info.push_next(&mut settings);
            } else {
                extensions.push(ext::validation_features::NAME.as_ptr());
                info = info.push_next(&mut features);
            }
        }

        let info = info.enabled_extension_names(&extensions);
        let raw = unsafe { entry.create_instance(&info, None) }.explain("start Vulkan")?;
        let mut instance = Self { entry, raw, has_debug_utils, complaints: Complaints::default(), messenger: None };
        if validate {
            instance.messenger = Some(instance.listen()?);
        }
        Ok(instance)
    }

    fn listen(&self) -> Result<vk::DebugUtilsMessengerEXT> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(note_complaint))
            .user_data(Arc::as_ptr(&self.complaints.0).cast_mut().cast());
        let debug = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: `complaints` is dropped after the messenger is destroyed.
        unsafe { debug.create_debug_utils_messenger(&info, None) }.explain("listen to the validation layer")
    }
}

fn load() -> Result<ash::Entry> {
    // macOS doesn't search where the Vulkan SDK and Homebrew put the loader.
    const ELSEWHERE: &[&str] = if cfg!(target_os = "macos") {
        &["/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib"]
    } else {
        &[]
    };
    // SAFETY: these run the system's Vulkan loader, which we must trust.
    unsafe { ash::Entry::load() }.or_else(|error| {
        let found = ELSEWHERE.iter().find_map(|path| unsafe { ash::Entry::load_from(path) }.ok());
        found.ok_or_else(|| anyhow!("no Vulkan loader ({error}). {INSTALL_A_DRIVER}"))
    })
}

unsafe extern "system" fn note_complaint(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    complaints: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let id = unsafe { (*data).message_id_name_as_c_str() }.unwrap_or_default().to_string_lossy();
    let text = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    let complaints = unsafe { &*complaints.cast::<Mutex<Vec<String>>>() };
    if !is_of_unused_output(&id, &text) {
        super::device::lock(complaints).push(text.into_owned());
    }
    vk::FALSE
}

/// The G-buffer's shader has an output for each plane, and a frame attaches only the planes that it needs. Vulkan
/// allows that, and drops the rest. The layers remark on it because they don't apply specialisation constants first.
fn is_of_unused_output(id: &str, text: &str) -> bool {
    id.contains("ShaderOutputNotConsumed")
        || (id.contains("InterfaceTypeMismatch") && text.contains("VK_FORMAT_UNDEFINED"))
}

impl Drop for Instance {
    fn drop(&mut self) {
        unsafe {
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.entry, &self.raw).destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
