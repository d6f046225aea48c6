#pragma once

#include <string>
#include <vector>

#include "harness/context.hpp"

namespace bench {

/// What a program prints to standard output, with `environment` ("NAME=value") added to ours. It must succeed.
std::string output_of(std::vector<std::string> arguments, std::vector<std::string> environment);

/// Our time for the case `name`, run in the context's mode by a new process with the drivers' shader caches off.
/// `setting` ("NAME=value") joins its environment, so that the case can tell that it is in that process.
double time_in_new_process(const Context& context, const std::string& name, const std::string& setting);

}  // namespace bench
