#pragma once

#include <string>

namespace scoria {

enum class Severity { info, warning, error };

/// A report from a layer, the driver or Scoria.
struct Message {
  Severity severity = Severity::info;
  std::string id;  ///< The rule's name, such as a VUID; may be empty.
  std::string text;
};

}  // namespace scoria
