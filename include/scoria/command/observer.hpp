#pragma once

#include <memory>
#include <span>
#include <string_view>

#include <scoria/command/access.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

class Commands;

struct CommandInfo {
  /// The kernel's name, or "copy", "fill" and so on.
  std::string_view name;
  std::span<const BufferAccess> accesses;
  std::span<const ImageAccess> images = {};
};

/// Hears what is recorded into a list, on the recording thread. It may record timestamps and labels there.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Steps nest.
  virtual void begin_step(Commands& /*cmd*/, std::string_view /*name*/) {}
  virtual void end_step(Commands& /*cmd*/) noexcept {}
  /// After the command's barrier and before the command.
  virtual void begin_command(Commands& /*cmd*/, const CommandInfo& /*command*/) {}
  virtual void end_command(Commands& /*cmd*/) {}
};

/// Has `observer` hear every list begun on `device` from now on, for as long as the caller keeps it alive.
void observe(const Device& device, const std::shared_ptr<Observer>& observer);

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/command/observer.ipp>
#endif
