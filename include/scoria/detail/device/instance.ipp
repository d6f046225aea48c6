#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/instance_state.hpp>
#include <scoria/device/instance.hpp>

namespace scoria {

namespace detail {

inline constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

[[noreturn]] inline void fail_no_driver(VkResult result) {
  throw Error(ErrorKind::no_device,
              "No Vulkan driver was found. Install the GPU's driver, or a software one (Debian and Ubuntu: "
              "mesa-vulkan-drivers).",
              result);
}

inline VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                      VkDebugUtilsMessageTypeFlagsEXT types,
                                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* state) {
  const std::string_view id = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
  const bool is_minor = severity < VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT ||
                        types == VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT;
  if (is_minor && !id.ends_with("DEBUG-PRINTF")) return VK_FALSE;
  try {
    static_cast<const InstanceState*>(state)->on_message(
        {severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT     ? Severity::error
         : severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT ? Severity::warning
                                                                       : Severity::info,
         std::string(id), data->pMessage != nullptr ? data->pMessage : ""});
  } catch (...) {  // An exception must not unwind through the driver.
  }
  return VK_FALSE;
}

[[nodiscard]] inline VkDebugUtilsMessengerCreateInfoEXT messenger_info(InstanceState& state) {
  VkDebugUtilsMessengerCreateInfoEXT info{};
  info.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT;
  info.messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  if (state.shader_printf) info.messageSeverity |= VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT;
  info.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
  // The layer 1.4.309 sends what shaders print as general messages.
  if (state.shader_printf) info.messageType |= VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT;
  info.pfnUserCallback = forward_message;
  info.pUserData = &state;
  return info;
}

[[nodiscard]] inline bool chain_has(const void* chain, VkStructureType type) noexcept {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return link != nullptr;
}

[[nodiscard]] inline std::vector<std::string> choose_layers(const GlobalFunctions& vk, const InstanceOptions& options) {
  std::vector<std::string> layers = options.layers;
  if (options.validation || options.shader_printf) add_once(layers, validation_layer);
  if (layers.empty()) return layers;
  std::vector<std::string> installed;
  for (const auto& found :
       enumerate<VkLayerProperties>("vkEnumerateInstanceLayerProperties", vk.vkEnumerateInstanceLayerProperties)) {
    installed.emplace_back(found.layerName);
  }
  for (const std::string& layer : layers) {
    if (!contains(installed, layer)) {
      fail(ErrorKind::unsupported, "The layer ", layer, " is not installed. Install it",
           layer == validation_layer ? " (Debian and Ubuntu: vulkan-validationlayers)" : "", " or do not ask for it.");
    }
  }
  return layers;
}

[[nodiscard]] inline std::vector<std::string> choose_extensions(const GlobalFunctions& vk,
                                                                const InstanceOptions& options,
                                                                const std::vector<std::string>& layers) {
  std::vector<const char*> sources = c_strings(layers);
  sources.push_back(nullptr);
  std::vector<std::string> offered;
  for (const char* source : sources) {
    for (const auto& found : enumerate<VkExtensionProperties>("vkEnumerateInstanceExtensionProperties",
                                                              vk.vkEnumerateInstanceExtensionProperties, source)) {
      offered.emplace_back(found.extensionName);
    }
  }
  std::vector<std::string> chosen;
  for (const std::string& name : options.extensions) {
    if (!contains(offered, name)) {
      fail(ErrorKind::unsupported, "The instance extension ", name, " is not offered here. Do not ask for it.");
    }
    add_once(chosen, name);
  }
  const auto use = [&](bool wanted, std::string_view name) {
    if (wanted && contains(offered, name)) add_once(chosen, name);
  };
  use(true, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  use(options.validation || options.debug_names || options.on_message, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  use(options.validation || options.shader_printf, "VK_EXT_validation_features");
  return chosen;
}

[[nodiscard]] inline std::shared_ptr<InstanceState> create_instance(const InstanceOptions& options,
                                                                    PFN_vkGetInstanceProcAddr get) {
  const GlobalFunctions vk(get);
  std::uint32_t loader_version = VK_API_VERSION_1_0;
  if (vk.vkEnumerateInstanceVersion != nullptr) {
    check(vk.vkEnumerateInstanceVersion(&loader_version), "vkEnumerateInstanceVersion");
  }
  if (loader_version < VK_API_VERSION_1_2) {
    fail(ErrorKind::unsupported, "The Vulkan loader is older than version 1.2. Update it.");
  }
  const std::vector<std::string> layers = choose_layers(vk, options);
  auto state = detail::new_shared<InstanceState>();
  state->on_message = options.on_message;
  state->shader_printf = options.shader_printf;
  state->callbacks = options.allocation_callbacks;
  state->api_version = loader_version >= VK_API_VERSION_1_3 ? VK_API_VERSION_1_3 : VK_API_VERSION_1_2;
  state->extensions = choose_extensions(vk, options, layers);
  state->debug_utils = contains(state->extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

  VkApplicationInfo application{};
  application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
  application.pApplicationName = options.application_name.c_str();
  application.pEngineName = "Scoria";
  application.apiVersion = state->api_version;
  const std::vector<const char*> layer_names = c_strings(layers);
  const std::vector<const char*> extension_names = c_strings(state->extensions);
  VkInstanceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  info.pNext = options.next;
  if (contains(state->extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  info.pApplicationInfo = &application;
  info.enabledLayerCount = static_cast<std::uint32_t>(layer_names.size());
  info.ppEnabledLayerNames = layer_names.data();
  info.enabledExtensionCount = static_cast<std::uint32_t>(extension_names.size());
  info.ppEnabledExtensionNames = extension_names.data();

  constexpr std::array extras{VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT,
                              VK_VALIDATION_FEATURE_ENABLE_DEBUG_PRINTF_EXT};
  VkValidationFeaturesEXT checks{};
  checks.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT;
  checks.enabledValidationFeatureCount = options.validation && options.shader_printf ? 2 : 1;
  checks.pEnabledValidationFeatures = &extras[options.validation ? 0 : 1];
  if ((options.validation || options.shader_printf) && !chain_has(options.next, checks.sType)) {
    checks.pNext = std::exchange(info.pNext, &checks);
  }

  // Chained here, a messenger also hears the instance being made and destroyed.
  const bool listens = state->debug_utils && state->on_message;
  VkDebugUtilsMessengerCreateInfoEXT early_messenger = messenger_info(*state);
  if (listens) early_messenger.pNext = std::exchange(info.pNext, &early_messenger);

  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vk.vkCreateInstance(&info, state->callbacks, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) fail_no_driver(result);
  check(result, "vkCreateInstance");
  const InstanceFunctions& functions = state->functions.emplace(get, instance);
  state->handle = own_root(instance, functions.vkDestroyInstance, state->callbacks);

  if (listens) {
    const VkDebugUtilsMessengerCreateInfoEXT lasting = messenger_info(*state);
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(functions.vkCreateDebugUtilsMessengerEXT(instance, &lasting, state->callbacks, &messenger),
          "vkCreateDebugUtilsMessengerEXT");
    state->messenger = {messenger, instance, functions.vkDestroyDebugUtilsMessengerEXT, state->callbacks};
  }
  return state;
}

}  // namespace detail

SCORIA_DETAIL_INLINE Instance::Instance(const InstanceOptions& options, detail::Loader loader)
    : state_(detail::create_instance(options, entry_point(options.get_instance_proc_addr, loader))) {}

SCORIA_DETAIL_INLINE Instance Instance::wrap(const HostInstance& host, detail::Loader loader) {
  return from_host(host, loader, false);
}

SCORIA_DETAIL_INLINE Instance Instance::adopt(const HostInstance& host, detail::Loader loader) {
  return from_host(host, loader, true);
}

SCORIA_DETAIL_INLINE VkInstance Instance::handle() const noexcept { return state_->handle.get(); }

SCORIA_DETAIL_INLINE const detail::InstanceFunctions& Instance::functions() const noexcept {
  return *state_->functions;
}

SCORIA_DETAIL_INLINE std::vector<PhysicalDevice> Instance::physical_devices() const {
  detail::Vector<VkPhysicalDevice> handles;
  try {
    handles = detail::enumerate<VkPhysicalDevice>("vkEnumeratePhysicalDevices", functions().vkEnumeratePhysicalDevices,
                                                  handle());
  } catch (const Error& error) {
    // This is how the loader says that no driver has a device.
    if (error.result() != VK_ERROR_INITIALIZATION_FAILED) throw;
  }
  std::vector<PhysicalDevice> devices;
  devices.reserve(handles.size());
  for (VkPhysicalDevice found : handles) devices.push_back(physical_device(found));
  return devices;
}

SCORIA_DETAIL_INLINE PhysicalDevice Instance::physical_device(VkPhysicalDevice device) const {
  if (device == VK_NULL_HANDLE) detail::fail(ErrorKind::invalid_argument, "The VkPhysicalDevice is null.");
  return {state_, device};
}

SCORIA_DETAIL_INLINE Instance::Instance(std::in_place_t /*tag*/, std::shared_ptr<const detail::InstanceState> state)
    : state_(std::move(state)) {}

SCORIA_DETAIL_INLINE PFN_vkGetInstanceProcAddr Instance::entry_point(PFN_vkGetInstanceProcAddr given,
                                                                     detail::Loader loader) {
  return given != nullptr ? given : loader.open();
}

SCORIA_DETAIL_INLINE Instance Instance::from_host(const HostInstance& host, detail::Loader loader, bool owned) {
  if (host.instance == VK_NULL_HANDLE) detail::fail(ErrorKind::invalid_argument, "The host's VkInstance is null.");
  if (host.api_version < VK_API_VERSION_1_2) {
    detail::fail(ErrorKind::unsupported, "The host's instance is older than Vulkan 1.2. Raise its apiVersion.");
  }
  auto state = detail::new_shared<detail::InstanceState>();
  state->callbacks = host.allocation_callbacks;
  state->api_version = host.api_version;
  state->extensions = host.extensions;
  const auto& vk = state->functions.emplace(entry_point(host.get_instance_proc_addr, loader), host.instance);
  state->debug_utils = detail::contains(host.extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME) &&
                       vk.vkSetDebugUtilsObjectNameEXT != nullptr;
  if (vk.vkGetPhysicalDeviceProperties2 == nullptr) {
    detail::fail(ErrorKind::unsupported, "The host's instance was not made for Vulkan 1.2. Raise its apiVersion.");
  }
  state->handle = owned ? detail::own_root(host.instance, vk.vkDestroyInstance, state->callbacks)
                        : detail::RootHandle<VkInstance>(host.instance);
  return {std::in_place, std::move(state)};
}

}  // namespace scoria
