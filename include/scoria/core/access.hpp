#pragma once

namespace scoria {

/// What a command does to a resource.
enum class Access { read = 1, write = 2, read_write = 3 };

namespace detail {

[[nodiscard]] constexpr bool is_read(Access access) noexcept { return access != Access::write; }
[[nodiscard]] constexpr bool is_write(Access access) noexcept { return access != Access::read; }

}  // namespace detail
}  // namespace scoria
