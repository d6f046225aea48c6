#include "drivers/dry_run.hpp"

#include <complex>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/detail/mpi/generated/count_before.hpp>
#include <scoria/detail/mpi/generated/pack_box.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/fft.hpp>
#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

#include "faults/workloads.hpp"

namespace scoria::test {
namespace {

template <class Key, class Value = void>
void prepare_sort(const Device& device, std::uint64_t most_keys, bool has_segments = false) {
  detail::UntypedSort(device, detail::sort_types<Key, Value>(), std::nullopt).prepare(most_keys, has_segments);
}

template <class T>
void scan_and_reduce(const Queue& queue, std::initializer_list<Operation> operations) {
  const Device& device = queue.device();
  const Buffer<T> terms(device, 1U << 20U);
  const Buffer<T> sums(device, terms.size());
  const Segments segments = Segments::offsets(Buffer<std::uint32_t>(device, 1001));
  const Scan<T> scan(device);
  const Reduce<T> reduce(device);
  static_cast<void>(queue.record([&](Commands& cmd) {
    for (const Operation operation : operations) {
      scan.inclusive(cmd, terms, sums, {.operation = operation});
      scan.inclusive(cmd, terms, segments, sums, {.operation = operation});
    }
    reduce.sum(cmd, terms, sums.subspan(0, 1));
    reduce.sum(cmd, terms, segments, sums.subspan(0, 1000));
  }));
}

/// Takes each kernel from the driver, and gives it an empty one in its place.
class Collector {
 public:
  explicit Collector(FakeDriver& fake) {
    fake.replace<PFN_vkCreateShaderModule>(
        "vkCreateShaderModule", [this](auto next, auto device, auto* info, auto callbacks, VkShaderModule* made) {
          const VkShaderModuleCreateInfo empty{info->sType, nullptr, 0, 4 * empty_.size(), empty_.data()};
          const VkResult result = next(device, &empty, callbacks, made);
          const std::lock_guard lock(mutex_);
          modules_[*made].assign(info->pCode, info->pCode + info->codeSize / 4);
          return result;
        });
    fake.replace<PFN_vkCreateComputePipelines>(
        "vkCreateComputePipelines", [this](auto next, auto device, auto cache, auto count, auto* info, auto... rest) {
          take(info->stage);
          return next(device, cache, count, info, rest...);
        });
  }

  void name_call(std::string name) { call_ = std::move(name); }
  [[nodiscard]] const std::vector<DriverKernel>& kernels() const { return kernels_; }

 private:
  void take(const VkPipelineShaderStageCreateInfo& stage) {
    const std::lock_guard lock(mutex_);
    DriverKernel kernel{modules_.at(stage.module), {.name = call_}};
    kernel.options.full_subgroups = (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0;
    if (const auto* lanes = static_cast<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo*>(stage.pNext))
      kernel.options.subgroup_size = lanes->requiredSubgroupSize;

    std::string key(detail::as_text(std::span(kernel.words)));
    const VkSpecializationInfo given = stage.pSpecializationInfo ? *stage.pSpecializationInfo : VkSpecializationInfo{};
    for (const ShaderConstant& declared : reflect(kernel.words).constants) {
      for (const VkSpecializationMapEntry& entry : std::span(given.pMapEntries, given.mapEntryCount)) {
        if (entry.constantID != declared.id) continue;
        SpecializationConstant& constant = kernel.options.constants.emplace_back(declared.id, 0U);
        constant.bytes = declared.bytes;
        constant.kind = declared.kind;
        std::memcpy(&constant.bits, static_cast<const char*>(given.pData) + entry.offset, entry.size);
        key += detail::concat(" ", constant.id, "=", constant.bits);
      }
    }
    if (keys_.insert(key).second) kernels_.push_back(std::move(kernel));
  }

  std::vector<std::uint32_t> empty_ = compile_glsl("#version 460\nvoid main() {}");
  std::string call_;
  std::mutex mutex_;
  std::map<VkShaderModule, std::vector<std::uint32_t>> modules_;
  std::set<std::string> keys_;
  std::vector<DriverKernel> kernels_;
};

void call_dispatchers(const Device& device, Collector& collector) {
  const Queue queue(device);
  for (const Workload& workload : workloads()) {
    collector.name_call(workload.name);
    const Workload::Start start = workload.prepare(device);
    for (const std::size_t count : {3000U, 300'000U}) start({queue}, count);
  }

  // Sorts of more keys have further kernels, with wider addresses.
  constexpr std::uint64_t many = 1U << 26U;
  collector.name_call("sort of uint8_t");
  prepare_sort<std::uint8_t>(device, many);
  collector.name_call("sort of uint16_t");
  prepare_sort<std::uint16_t>(device, many);
  collector.name_call("sort of uint32_t");
  prepare_sort<std::uint32_t>(device, many, true);
  prepare_sort<std::uint32_t>(device, sort_limit);
  collector.name_call("sort of float with uint32_t");
  prepare_sort<float, std::uint32_t>(device, many, true);
  prepare_sort<float, std::uint32_t>(device, sort_limit);
  collector.name_call("sort of double");
  prepare_sort<double>(device, sort_limit);
  collector.name_call("sort of double with uint64_t");
  prepare_sort<double, std::uint64_t>(device, many, true);
  prepare_sort<double, std::uint64_t>(device, sort_limit);
  collector.name_call("top-k of many");
  TopK<float>(device).prepare(1U << 24U, 10'000);

  collector.name_call("scan and reduce of float");
  scan_and_reduce<float>(queue, {Operation::sum, Operation::maximum});
  collector.name_call("scan and reduce of uint64_t");
  scan_and_reduce<std::uint64_t>(queue, {Operation::sum, Operation::maximum});
  if (device.has(Feature::float64)) {
    collector.name_call("algorithms of double");
    scan_and_reduce<double>(queue, {Operation::sum, Operation::maximum});
    scan_and_reduce<std::complex<double>>(queue, {Operation::sum});
    const Sequence<double> sequence(device);
  }
  collector.name_call("gather of bytes");
  const Permute<std::uint8_t> permute(device);
  collector.name_call("kernels of the calls over MPI, which this program does not link");
  const Kernel cuts(device, detail::spirv::count_before, detail::tile_kernel("", {64, 1}, detail::number_type<double>));
  const Kernel pack(device, detail::spirv::pack_box, detail::tile_kernel("", {128, 4}));

  for (const std::size_t length : {1000U, 1009U, 4096U, 8192U, 1U << 20U}) {
    collector.name_call(detail::concat("fft of ", length));
    const Fft<float> fft(device, {.shape = {length}});
    const Buffer<std::complex<float>> data(device, length);
    static_cast<void>(queue.record([&](Commands& cmd) { fft.forward(cmd, data); }));
  }
  collector.name_call("real fft of 4096");
  const RealFft<float> real(device, {.shape = {4096}});
  if (device.has(Feature::float64)) {
    collector.name_call("fft of 4096 doubles");
    const Fft<double> fft(device, {.shape = {4096}});
  }
}

}  // namespace

void skip_for_lack_of(std::string_view what) {
  if (std::getenv("CI") != nullptr) FAIL(what << " is not installed.");
  SKIP(what << " is not installed.");
}

std::vector<DriverKernel> dry_run(FakeDevice device) {
  FakeDriver fake(std::move(device));
  fake.replace<PFN_vkQueueSubmit>(
      "vkQueueSubmit", [](auto next, VkQueue queue, std::uint32_t count, const VkSubmitInfo* given, VkFence fence) {
        std::vector batches(given, given + count);
        for (VkSubmitInfo& batch : batches) batch.commandBufferCount = 0;
        return next(queue, count, batches.data(), fence);
      });
  Collector collector(fake);
  call_dispatchers(Device(Instance({.get_instance_proc_addr = fake.loader()})), collector);
  return collector.kernels();
}

}  // namespace scoria::test
