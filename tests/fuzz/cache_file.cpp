// A cache file that was changed in any way is a miss, or still a whole file for its key.

#include <cstdlib>
#include <iterator>

#include <scoria/detail/pipeline/disk_cache.hpp>

#include "support/temporary_folder.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const scoria::test::TemporaryFolder folder;
  static const scoria::detail::DiskCache cache(folder.path().string(), "identity");
  constexpr std::string_view contents = "what was stored";
  if (!cache.store("key", contents)) std::abort();
  const std::filesystem::path path = folder.entries().front();
  std::ifstream stored(path, std::ios::binary);
  const std::string whole(std::istreambuf_iterator<char>(stored), {});

  // The input gives the new length, and is XORed onto the file: zeros are the way past the header.
  std::string changed = whole;
  changed.resize(size);
  for (std::size_t i = 0; i < size; ++i) changed[i] = static_cast<char>(changed[i] ^ data[i]);
  folder.write(path.filename(), changed);

  const std::optional<std::string> loaded = cache.load("key");
  const std::size_t payload = whole.size() - contents.size();
  const bool same_header = changed.starts_with(std::string_view(whole).substr(0, payload - sizeof(std::uint64_t)));
  if (changed == whole && loaded != contents) std::abort();
  if (loaded && (!same_header || *loaded != changed.substr(payload))) std::abort();
  return 0;
}
