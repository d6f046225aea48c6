#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace scoria {

enum class Vendor { unknown, nvidia, amd, intel, apple, arm, qualcomm, imagination, broadcom, samsung, google, mesa };

/// Each vendor's are in the order of their release.
enum class Architecture {
  unknown,
  cpu,
  nvidia_kepler,
  nvidia_maxwell,
  nvidia_pascal,
  nvidia_volta,
  nvidia_turing,
  nvidia_ampere,
  nvidia_ada,
  nvidia_hopper,
  nvidia_blackwell,
  amd_gcn,
  amd_rdna1,
  amd_rdna2,
  amd_rdna3,
  amd_rdna4,
  intel_haswell,
  intel_gen8,
  intel_gen9,
  intel_gen11,
  intel_xe_lp,
  intel_xe_hpg,
  intel_xe_lpg,
  intel_xe2,
  apple,
  arm_mali,
  qualcomm_adreno,
};

/// NVIDIA's version number for a chip, as CUDA gives it.
struct ComputeCapability {
  std::uint32_t major_version = 0;
  std::uint32_t minor_version = 0;

  friend constexpr auto operator<=>(ComputeCapability, ComputeCapability) = default;
};

namespace detail {

struct VendorRow {
  std::uint32_t id;
  std::string_view name;
};

/// In the order of Vendor.
inline constexpr VendorRow vendor_table[]{{0, "unknown"},       {0x10DE, "NVIDIA"},      {0x1002, "AMD"},
                                          {0x8086, "Intel"},    {0x106B, "Apple"},       {0x13B5, "Arm"},
                                          {0x5143, "Qualcomm"}, {0x1010, "Imagination"}, {0x14E4, "Broadcom"},
                                          {0x144D, "Samsung"},  {0x1AE0, "Google"},      {0x10005, "Mesa"}};
static_assert(std::size(vendor_table) == static_cast<std::size_t>(Vendor::mesa) + 1);

/// In the order of Architecture.
inline constexpr std::string_view architecture_names[]{
    "unknown", "CPU",       "Kepler", "Maxwell", "Pascal", "Volta",  "Turing", "Ampere",  "Ada",
    "Hopper",  "Blackwell", "GCN",    "RDNA 1",  "RDNA 2", "RDNA 3", "RDNA 4", "Haswell", "Gen8",
    "Gen9",    "Gen11",     "Xe-LP",  "Xe-HPG",  "Xe-LPG", "Xe2",    "Apple",  "Mali",    "Adreno"};
static_assert(std::size(architecture_names) == static_cast<std::size_t>(Architecture::qualcomm_adreno) + 1);

/// Vendors give each chip a block of PCI device IDs. The first row that holds an ID counts.
template <class T>
struct IdBlock {
  std::uint32_t first;
  std::uint32_t last;
  T value;
};

// clang-format off
inline constexpr IdBlock<ComputeCapability> nvidia_chips[]{
    {0x0FC0, 0x0FFF, {3, 0}},  {0x1180, 0x11FF, {3, 0}},                             // GK107; GK104, GK106
    {0x102D, 0x102D, {3, 7}},  {0x1000, 0x103F, {3, 5}},  {0x1280, 0x12BF, {3, 5}},  // GK210; GK110; GK208
    {0x1340, 0x13BF, {5, 0}},  {0x1740, 0x17BF, {5, 0}},                             // GM10x
    {0x13C0, 0x143F, {5, 2}},  {0x1600, 0x167F, {5, 2}},  {0x17C0, 0x17FF, {5, 2}},  // GM20x
    {0x15F0, 0x15FF, {6, 0}},  {0x1B00, 0x1D7F, {6, 1}},  {0x1D80, 0x1DFF, {7, 0}},  // GP100; GP10x; GV100
    {0x1E00, 0x1FFF, {7, 5}},  {0x2180, 0x21FF, {7, 5}},                             // TU1xx
    {0x2080, 0x20FF, {8, 0}},  {0x2200, 0x227F, {8, 6}},  {0x2400, 0x25FF, {8, 6}},  // GA100; GA10x
    {0x2680, 0x28FF, {8, 9}},  {0x2300, 0x237F, {9, 0}},  {0x2900, 0x297F, {10, 0}}, // AD10x; GH100; GB100
    {0x2B80, 0x2DFF, {12, 0}}, {0x2F00, 0x2F7F, {12, 0}},                            // GB20x
};

inline constexpr IdBlock<Architecture> amd_chips[]{
    {0x6600, 0x66AF, Architecture::amd_gcn},   {0x6780, 0x683F, Architecture::amd_gcn},
    {0x6860, 0x687F, Architecture::amd_gcn},   {0x6900, 0x69AF, Architecture::amd_gcn},
    {0x6FDF, 0x6FDF, Architecture::amd_gcn},   {0x7300, 0x730F, Architecture::amd_gcn},
    {0x7310, 0x736F, Architecture::amd_rdna1},
    {0x73A0, 0x73FF, Architecture::amd_rdna2}, {0x7420, 0x743F, Architecture::amd_rdna2},
    {0x7440, 0x749F, Architecture::amd_rdna3}, {0x7550, 0x759F, Architecture::amd_rdna4},
    // Integrated ones, whose IDs follow no order.
    {0x1304, 0x131D, Architecture::amd_gcn},   {0x9830, 0x98E4, Architecture::amd_gcn},
    {0x15D8, 0x15E7, Architecture::amd_gcn},   {0x1636, 0x1638, Architecture::amd_gcn},
    {0x164C, 0x164C, Architecture::amd_gcn},   {0x13FE, 0x13FE, Architecture::amd_rdna1},
    {0x13C0, 0x13C0, Architecture::amd_rdna2}, {0x1435, 0x1435, Architecture::amd_rdna2},
    {0x1506, 0x1506, Architecture::amd_rdna2}, {0x163F, 0x163F, Architecture::amd_rdna2},
    {0x164D, 0x164E, Architecture::amd_rdna2}, {0x1681, 0x1681, Architecture::amd_rdna2},
    {0x1114, 0x1114, Architecture::amd_rdna3}, {0x150E, 0x150E, Architecture::amd_rdna3},
    {0x1586, 0x1586, Architecture::amd_rdna3}, {0x15BF, 0x15C8, Architecture::amd_rdna3},
    {0x164F, 0x164F, Architecture::amd_rdna3}, {0x1900, 0x1901, Architecture::amd_rdna3},
};

inline constexpr IdBlock<Architecture> intel_chips[]{
    {0x0400, 0x043F, Architecture::intel_haswell}, {0x0A00, 0x0A3F, Architecture::intel_haswell},
    {0x0C00, 0x0D3F, Architecture::intel_haswell},
    {0x1600, 0x163F, Architecture::intel_gen8},    {0x22B0, 0x22BF, Architecture::intel_gen8},
    {0x1900, 0x193F, Architecture::intel_gen9},    {0x3184, 0x3185, Architecture::intel_gen9},
    {0x3E90, 0x3EAF, Architecture::intel_gen9},    {0x5900, 0x5A85, Architecture::intel_gen9},
    {0x87C0, 0x87CF, Architecture::intel_gen9},    {0x9B00, 0x9BFF, Architecture::intel_gen9},
    {0x4500, 0x457F, Architecture::intel_gen11},   {0x4E50, 0x4E7F, Architecture::intel_gen11},
    {0x8A50, 0x8A7F, Architecture::intel_gen11},
    {0x4600, 0x46FF, Architecture::intel_xe_lp},   {0x4905, 0x4909, Architecture::intel_xe_lp},
    {0x4C80, 0x4C9F, Architecture::intel_xe_lp},   {0x9A00, 0x9AFF, Architecture::intel_xe_lp},
    {0xA700, 0xA7FF, Architecture::intel_xe_lp},   {0x5690, 0x56CF, Architecture::intel_xe_hpg},
    {0x7D40, 0x7DDF, Architecture::intel_xe_lpg},  {0xB640, 0xB640, Architecture::intel_xe_lpg},
    {0x6420, 0x64BF, Architecture::intel_xe2},     {0xE200, 0xE22F, Architecture::intel_xe2},
};
// clang-format on

template <class T, std::size_t N>
[[nodiscard]] constexpr std::optional<T> find_chip(const IdBlock<T> (&chips)[N], std::uint32_t device_id) noexcept {
  for (const IdBlock<T>& chip : chips) {
    if (chip.first <= device_id && device_id <= chip.last) return chip.value;
  }
  return std::nullopt;
}

[[nodiscard]] constexpr Vendor vendor_of(std::uint32_t vendor_id) noexcept {
  for (std::size_t i = 0; i < std::size(vendor_table); ++i) {
    if (vendor_table[i].id == vendor_id) return static_cast<Vendor>(i);
  }
  return Vendor::unknown;
}

[[nodiscard]] constexpr Architecture architecture_of(ComputeCapability chip) noexcept {
  switch (chip.major_version) {
    case 3:
      return Architecture::nvidia_kepler;
    case 5:
      return Architecture::nvidia_maxwell;
    case 6:
      return Architecture::nvidia_pascal;
    case 7:
      return chip.minor_version < 5 ? Architecture::nvidia_volta : Architecture::nvidia_turing;
    case 8:
      return chip.minor_version < 9 ? Architecture::nvidia_ampere : Architecture::nvidia_ada;
    case 9:
      return Architecture::nvidia_hopper;
    case 10:
    case 11:
    case 12:
      return Architecture::nvidia_blackwell;
    default:
      return Architecture::unknown;
  }
}

/// For vendors other than NVIDIA, whose chips go by their compute capability.
[[nodiscard]] constexpr Architecture architecture_of(Vendor vendor, std::uint32_t device_id) noexcept {
  switch (vendor) {
    case Vendor::amd:
      return find_chip(amd_chips, device_id).value_or(Architecture::unknown);
    case Vendor::intel:
      return find_chip(intel_chips, device_id).value_or(Architecture::unknown);
    case Vendor::apple:
      return Architecture::apple;
    case Vendor::arm:
      return Architecture::arm_mali;
    case Vendor::qualcomm:
      return Architecture::qualcomm_adreno;
    default:
      return Architecture::unknown;
  }
}

}  // namespace detail

/// Such as "NVIDIA".
[[nodiscard]] constexpr std::string_view to_string(Vendor vendor) noexcept {
  return detail::vendor_table[static_cast<std::size_t>(vendor)].name;
}

/// Such as "Hopper".
[[nodiscard]] constexpr std::string_view to_string(Architecture architecture) noexcept {
  return detail::architecture_names[static_cast<std::size_t>(architecture)];
}

}  // namespace scoria
