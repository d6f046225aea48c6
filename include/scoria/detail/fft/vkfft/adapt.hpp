#pragma once

// Turns a shader of VkFFT's into the body that fft_shader takes. Only its buffers, its workgroup numbers and its sines
// change.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/fft/shader.hpp>

namespace scoria::detail {

[[noreturn]] inline void fail_to_adapt(std::string_view line) {
  fail(ErrorKind::unsupported, "This VkFFT writes \"", line, "\", which Scoria does not know. Use VkFFT 1.3.4.");
}

inline void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// Makes `array[index]` a call of `function`.
inline void index_to_call(std::string& line, std::string_view array, std::string_view function) {
  const std::size_t at = line.find(array);
  if (at == std::string::npos) return;
  const std::size_t end = line.find(']', at);
  if (end == std::string::npos) fail_to_adapt(line);
  line[end] = ')';
  line.replace(at, array.size(), function);
}

[[nodiscard]] inline std::string adapt_statement(std::string line) {
  if (line.starts_with("#version") || line.starts_with("#extension")) return {};
  if (line.starts_with("void main()")) return "void transform() {";
  index_to_call(line, "inputs[", "load_input(");
  index_to_call(line, "kernel_obj[", "load_factor(");
  if (line.starts_with("outputs[")) {
    replace_all(line, "outputs[", "store_output(");
    replace_all(line, "] =", ",");
    replace_all(line, ";", ");");
  }
  replace_all(line, "gl_WorkGroupID", "group_id");
  replace_all(line, "gl_GlobalInvocationID", "global_id");
  return line;
}

/// Replaces the declaration of a buffer whose one member is `type name[...];`. A table is appended to those of `pass`.
[[nodiscard]] inline std::string adapt_buffer(std::string_view member, std::size_t buffer, FftPass& pass) {
  if (member.starts_with('\t')) member.remove_prefix(1);
  const std::size_t space = member.find(' ');
  const std::size_t bracket = member.find('[');
  if (space > bracket || bracket == std::string_view::npos) fail_to_adapt(member);
  const std::string_view type = member.substr(0, space);
  const std::string_view name = member.substr(space + 1, bracket - space - 1);
  const bool is_scalar = !type.ends_with("vec2");
  if (name == "inputs") pass.loads_real = is_scalar;
  if (name == "outputs") pass.stores_real = is_scalar;
  if (name == "inputs" || name == "outputs" || name == "kernel_obj") return {};
  const std::size_t table = pass.buffers.size() - 2;
  if (table == 4) fail_to_adapt(member);
  pass.buffers.push_back(buffer);
  return concat("layout(buffer_reference, std430, buffer_reference_align = ", is_scalar ? "4" : "COMPLEX_BYTES",
                ") readonly buffer Table", table, " { ", type, " at[]; };\n",
                glsl_macro(name, "Table", table, "(arguments.tables[", table, "]).at"));
}

/// Afterwards the pass's buffers are its input, its output and the tables that it reads.
inline void adapt_vkfft(FftPass& pass, const FftLines& lines) {
  std::string_view rest = pass.glsl;
  const auto next_line = [&rest] {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix((std::min)(line.size() + 1, rest.size()));
    return line;
  };
  constexpr std::string_view declaration = "layout(std430, binding = ";
  const std::vector<std::size_t> bound = pass.buffers;
  pass.buffers.resize(2);
  std::string body = lines.needs_tables && !lines.is_double ? glsl_file("sine") : "";
  while (!rest.empty()) {
    const std::string_view line = next_line();
    if (line.starts_with(declaration)) {
      const auto binding = static_cast<std::size_t>(line.at(declaration.size()) - '0');
      body += adapt_buffer(next_line(), bound.at(binding), pass);
      if (next_line() != "};") fail_to_adapt(line);
    } else {
      body += adapt_statement(std::string(line)) + '\n';
    }
  }
  pass.glsl = std::move(body);
}

}  // namespace scoria::detail
