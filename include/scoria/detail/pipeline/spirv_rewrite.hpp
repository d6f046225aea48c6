#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/pipeline/spirv_instruction.hpp>

namespace scoria::detail::spv {

/// The name under which a declared extension reaches the driver, or nothing. Those of HLSL only annotate, and
/// Vulkan 1.2 has the one for addresses under its later name.
[[nodiscard]] inline std::string_view extension_for_driver(std::string_view name) noexcept {
  if (name == "SPV_EXT_physical_storage_buffer") return "SPV_KHR_physical_storage_buffer";
  const bool annotates = name == "SPV_GOOGLE_hlsl_functionality1" || name == "SPV_GOOGLE_user_type" ||
                         name == "SPV_GOOGLE_decorate_string";
  return annotates ? std::string_view() : name;
}

[[nodiscard]] inline bool is_hlsl_annotation(const Instruction& in) {
  const bool of_member = in.op() == Op::member_decorate_string;
  if (!of_member && in.op() != Op::decorate_string && in.op() != Op::decorate_id) return false;
  const Decoration decoration{in[of_member ? 2 : 1]};
  return decoration >= Decoration::counter_buffer && decoration <= Decoration::user_type;
}

/// The module with its extensions as `extension_for_driver` has them. It must have passed reflection.
[[nodiscard]] inline std::vector<std::uint32_t> module_for_driver(std::span<const std::uint32_t> words) {
  std::vector<std::uint32_t> result(words.data(), words.data() + header_words);
  result.reserve(words.size());
  for (std::size_t position = header_words; position < words.size();) {
    const Instruction in(words, position);
    const std::span<const std::uint32_t> whole = words.subspan(position, in.size() + 1);
    position += whole.size();
    if (in.op() != Op::extension) {
      if (!is_hlsl_annotation(in)) result.insert(result.end(), whole.begin(), whole.end());
      continue;
    }
    const std::string declared = in.text(0);
    const std::string_view name = extension_for_driver(declared);
    if (name.empty()) continue;
    const std::size_t text = result.size() + 1;
    const auto length = static_cast<std::uint32_t>(name.size() / 4 + 2);
    result.push_back(length << 16U | static_cast<std::uint32_t>(Op::extension));
    result.resize(text + length - 1);
    for (std::size_t i = 0; i < name.size(); ++i)
      result[text + i / 4] |= std::uint32_t{static_cast<unsigned char>(name[i])} << (i % 4 * 8);
  }
  return result;
}

}  // namespace scoria::detail::spv
