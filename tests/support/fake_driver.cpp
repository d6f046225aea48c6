// The fake driver's entry points: look-up, counting and injected failures.

#include <dlfcn.h>

#include <stdexcept>
#include <string_view>

#include "support/fake_state.hpp"

namespace scoria::test {
namespace fake {
namespace {

FakeDriver::State* current = nullptr;

enum Trait : unsigned {
  plain = 0,
  fails = 1,
  /// The real call runs first, so that the layers beneath stay in step with a caller that gives up on it.
  fails_late = 2,
  loses = 4,
  blocks = 8,
  creates = 16,
  destroys = 32,
};

/// "Buffer" for vkCreateBuffer and vkDestroyBuffer.
std::string object_kind(std::string_view function) {
  if (function.ends_with("Pipelines")) return "Pipeline";
  return std::string(function.substr(function.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 3)));
}

/// Counts a call and returns the error to give in its place, if any.
VkResult enter(const char* name, unsigned traits, bool lacks_callbacks) {
  FakeDriver::State& s = state();
  const std::lock_guard lock(s.mutex);
  ++s.calls[name];
  if (lacks_callbacks) s.without_callbacks.insert(name);
  if (s.lost && (traits & loses) != 0) return VK_ERROR_DEVICE_LOST;
  if ((traits & (fails | fails_late | creates)) == 0 || !s.failure) return VK_SUCCESS;
  if (!s.failure->function.empty() && s.failure->function != name) return VK_SUCCESS;
  if (s.failure->skip-- > 0) return VK_SUCCESS;
  const VkResult result = s.failure->result;
  s.failure.reset();
  s.failed_function = name;
  return result;
}

template <class T>
T unwrap(T value) {
  if constexpr (std::is_same_v<T, VkPhysicalDevice>) return state().physicals.at(value).real;
  return value;
}

template <class T>
bool is_missing_callbacks(T value) {
  if constexpr (std::is_same_v<T, const VkAllocationCallbacks*>) return value == nullptr;
  return false;
}

template <auto Member, unsigned Traits, class Pfn>
struct Entry;

template <auto Member, unsigned Traits, class Result, class... Args>
struct Entry<Member, Traits, Result(VKAPI_PTR*)(Args...)> {
  static inline const char* name = nullptr;

  static Result run(Args... args) {
    std::unique_lock lock(state().mutex, std::defer_lock);
    if constexpr ((Traits & blocks) == 0) {
      lock.lock();
    }
    if constexpr ((Traits & destroys) != 0) {
      const void* const arguments[] = {args...};
      if (arguments[sizeof...(Args) - 2] != nullptr) --state().live[object_kind(name)];
    }
    const auto hook = state().hooks.*Member;
    return hook != nullptr ? hook(args...) : (real().*Member)(unwrap(args)...);
  }

  static Result VKAPI_CALL call(Args... args) {
    const VkResult injected = enter(name, Traits, (is_missing_callbacks(args) || ...));
    if constexpr (std::is_same_v<Result, VkResult>) {
      if (injected != VK_SUCCESS) {
        if ((Traits & fails_late) != 0 && injected != VK_ERROR_DEVICE_LOST) run(args...);
        return injected;
      }
      const VkResult result = run(args...);
      if ((Traits & creates) != 0 && result == VK_SUCCESS) {
        const std::lock_guard lock(state().mutex);
        ++state().live[object_kind(name)];
      }
      return result;
    } else {
      return run(args...);
    }
  }

  static PFN_vkVoidFunction address(const char* function) {
    name = function;
    return reinterpret_cast<PFN_vkVoidFunction>(&call);
  }
};

PFN_vkVoidFunction entry_point(std::string_view name) {
#define SCORIA_ENTRY(f, traits) {#f, Entry<&Functions::f, (traits), PFN_##f>::address(#f)},
  static const std::map<std::string_view, PFN_vkVoidFunction> entries{SCORIA_FAKE_FUNCTIONS(SCORIA_ENTRY)};
#undef SCORIA_ENTRY
  const auto found = entries.find(name);
  return found == entries.end() ? nullptr : found->second;
}

template <class Pfn>
void load_once(Pfn& slot, VkInstance instance, const char* name) {
  if (slot == nullptr) slot = reinterpret_cast<Pfn>(system_loader()(instance, name));
}

/// The loader's trampolines serve every instance and device, so one table is enough.
void load_real(VkInstance instance) {
#define SCORIA_LOAD(f, traits) load_once(state().real.f, instance, #f);
  SCORIA_FAKE_FUNCTIONS(SCORIA_LOAD)
#undef SCORIA_LOAD
  load_once(state().real_device_loader, instance, "vkGetDeviceProcAddr");
}

PFN_vkVoidFunction look_up(const char* name, PFN_vkVoidFunction beneath) {
  const std::lock_guard lock(state().mutex);
  if (beneath != nullptr && entry_point(name) != nullptr) beneath = entry_point(name);
  const auto replaced = state().replaced.find(name);
  if (replaced == state().replaced.end()) return beneath;
  if (beneath != nullptr) *replaced->second.next = beneath;
  return replaced->second.thunk;
}

PFN_vkVoidFunction VKAPI_CALL device_loader(VkDevice device, const char* name) {
  if (std::string_view(name) == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(&device_loader);
  return look_up(name, state().real_device_loader(device, name));
}

PFN_vkVoidFunction VKAPI_CALL instance_loader(VkInstance instance, const char* name) {
  if (std::string_view(name) == "vkGetInstanceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(&instance_loader);
  if (std::string_view(name) == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(&device_loader);
  return look_up(name, system_loader()(instance, name));
}

VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks,
                                    VkInstance* instance) {
  const VkResult result = real().vkCreateInstance(info, callbacks, instance);
  if (result == VK_SUCCESS) load_real(*instance);
  return result;
}

}  // namespace

FakeDriver::State& state() { return *current; }

void check_limit(const char* limit_name, std::uint64_t value, std::uint64_t limit) {
  if (value > limit) report(std::to_string(value) + " is above " + limit_name + ", " + std::to_string(limit));
}

}  // namespace fake

PFN_vkGetInstanceProcAddr system_loader() {
  static void* const library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error("The tests need the Vulkan loader, libvulkan.so.1.");
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

FakeDriver::FakeDriver(FakeOptions options) : state_(std::make_unique<State>()) {
  if (fake::current != nullptr) throw std::logic_error("Only one FakeDriver may exist at a time.");
  system_loader();
  fake::current = state_.get();
  state_->options = std::move(options);
  state_->hooks.vkCreateInstance = fake::create_instance;
  fake::hook_physical_devices(state_->hooks);
  fake::hook_queues(state_->hooks);
  fake::hook_memory(state_->hooks);
  fake::hook_commands(state_->hooks);
  fake::hook_dispatches(state_->hooks);
  fake::load_real(VK_NULL_HANDLE);
}

FakeDriver::~FakeDriver() { fake::current = nullptr; }

PFN_vkGetInstanceProcAddr FakeDriver::loader() const { return fake::instance_loader; }

void FakeDriver::fail_call(std::uint64_t skip, VkResult result, std::string function) {
  const std::lock_guard lock(state_->mutex);
  state_->failure = fake::Failure{skip, result, std::move(function)};
  state_->failed_function.reset();
}

std::optional<std::string> FakeDriver::take_failure() {
  const std::lock_guard lock(state_->mutex);
  state_->failure.reset();
  return std::exchange(state_->failed_function, std::nullopt);
}

void FakeDriver::lose_device() {
  const std::lock_guard lock(state_->mutex);
  state_->lost = true;
  for (const auto& device : state_->devices) fake::drain(device.first);
}

void FakeDriver::limit_memory(VkDeviceSize bytes) {
  const std::lock_guard lock(state_->mutex);
  state_->memory_limit = bytes;
}

void FakeDriver::drop_barrier(std::uint64_t skip) {
  const std::lock_guard lock(state_->mutex);
  state_->barriers_before_drop = skip;
}

void FakeDriver::install(const char* name, PFN_vkVoidFunction thunk, PFN_vkVoidFunction* next,
                         std::shared_ptr<void> body) {
  const std::lock_guard lock(state_->mutex);
  *next = nullptr;
  state_->replaced[name] = {thunk, next, std::move(body)};
}

std::uint64_t FakeDriver::calls(const std::string& function) const {
  if (fake::entry_point(function) == nullptr) throw std::logic_error("The fake driver does not count " + function);
  const std::lock_guard lock(state_->mutex);
  return static_cast<std::uint64_t>(state_->calls[function]);
}

std::string FakeDriver::live_objects() const {
  const std::lock_guard lock(state_->mutex);
  std::string text;
  for (const auto& [kind, count] : state_->live) {
    if (count != 0) text += (text.empty() ? "" : ", ") + std::to_string(count) + " " + kind;
  }
  return text;
}

VkDeviceSize FakeDriver::allocated_bytes() const {
  const std::lock_guard lock(state_->mutex);
  VkDeviceSize bytes = 0;
  for (const auto& memory : state_->memories) bytes += memory.second.size;
  return bytes;
}

std::vector<std::string> FakeDriver::calls_without_callbacks() const {
  const std::lock_guard lock(state_->mutex);
  return {state_->without_callbacks.begin(), state_->without_callbacks.end()};
}

std::vector<std::string> FakeDriver::take_problems() {
  const std::lock_guard lock(state_->mutex);
  return std::exchange(state_->problems, {});
}

}  // namespace scoria::test
