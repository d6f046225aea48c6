// Lists every device, with the path that a sort would take on it.
//
//   example_device_info [--json]

#include <iostream>
#include <string_view>
#include <vector>

#include <scoria/scoria.hpp>

int main(int argc, char** argv) try {
  const bool json = argc == 2 && std::string_view(argv[1]) == "--json";
  if (argc > 1 && !json) {
    std::cerr << "Usage: example_device_info [--json]\n";
    return 2;
  }
  const std::vector<scoria::PhysicalDevice> devices = scoria::Instance().physical_devices();
  if (devices.empty()) {
    std::cerr << "Vulkan's drivers found no device.\n";
    return 1;
  }
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const scoria::DeviceInfo& info = devices[i].info();
    const std::string_view path = to_string(scoria::sort_tuning(info).path);
    if (json) {
      std::cout << (i == 0 ? "[" : " ") << R"({"sort_path": ")" << path << R"(", "device": )" << to_json(info)
                << (i + 1 == devices.size() ? "}]\n" : "},\n");
    } else {
      std::cout << i << ": " << info << "  sort path           " << path << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
