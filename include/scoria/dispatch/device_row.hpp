#pragma once

namespace scoria {

/// What empty braces mean in place of a tuning: `Scan<float>(device, {})` takes the device's row of the table, as
/// `Scan<float>(device)` does. It is an enumeration because `{}` matches one better than any struct.
enum class DeviceRow {};

}  // namespace scoria
