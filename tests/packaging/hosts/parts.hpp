#pragma once

namespace scoria {
class Device;
}

bool run_first();
bool run_second(const scoria::Device& from_first);
