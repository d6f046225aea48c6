#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/glsl.hpp>
#include <scoria/pipeline/reflection.hpp>

#include "support/temporary_folder.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;
using scoria::compile_glsl;
using scoria::compile_glsl_file;
using scoria::detail::DiskCache;
using scoria::test::TemporaryFolder;

const std::string sized_by_width = "layout(local_size_x = WIDTH) in;\nvoid main() {}\n";

std::uint32_t width_of(const std::vector<std::uint32_t>& words) { return scoria::reflect(words).local_size[0]; }

}  // namespace

TEST_CASE("defines reach the shader and cannot add lines to it") {
  const std::string source = "#version 460\n" + sized_by_width;
  CHECK(width_of(compile_glsl(source, {.defines = {{"WIDTH", 48}}})) == 48);
  CHECK(width_of(compile_glsl(source, {.defines = {{"WIDTH", "(HALF * 2)"}, {"HALF", 5u}}})) == 10);
  CHECK_THROWS_WITH(compile_glsl(source, {.defines = {{"WIDTH", "1\n#error"}}}), ContainsSubstring("line break"));
  CHECK_THROWS_WITH(compile_glsl(source, {.defines = {{"WIDTH=1", ""}}}), ContainsSubstring("not an identifier"));
  CHECK(width_of(compile_glsl(
            source, {.defines = {{"twice(x)", "(2*(x))"}, {"sum(a, b)", "a + b"}, {"WIDTH", "twice(sum(1, 2))"}}})) ==
        6);
  for (const char* head : {"f(x", "f(x) y", "(x)", "f(x\n)", "f(x))"}) {
    CHECK_THROWS_WITH(compile_glsl(source, {.defines = {{head, "1"}}}), ContainsSubstring("not an identifier"));
  }
}

TEST_CASE("CRLF and a byte-order mark give the same SPIR-V") {
  const TemporaryFolder folder;
  const scoria::GlslOptions options{.include_directories = {folder.path()}};
  folder.write("size.glsl", "#define WIDTH \\\n 7");
  const auto clean =
      compile_glsl("#version 460\n#include <size.glsl>\nlayout(local_size_x = WIDTH) in;\nvoid main() {}", options);
  folder.write("size.glsl", "\xEF\xBB\xBF#define WIDTH \\\r\n 7\r\n");
  CHECK(
      clean ==
      compile_glsl(
          "\xEF\xBB\xBF#version 460\r\n#include <size.glsl>\r\nlayout(local_size_x = WIDTH) in;\r\nvoid main() {}\r\n",
          options));
  CHECK(width_of(clean) == 7);
  CHECK_THROWS_WITH(compile_glsl("\xFF\xFE#"), ContainsSubstring("UTF-16"));
}

TEST_CASE("a quoted include looks beside its file first") {
  const TemporaryFolder folder;
  folder.write("main.comp", "#version 460\n#include \"sub dir/a.glsl\"\n" + sized_by_width);
  folder.write("sub dir/a.glsl", "#include \"b.glsl\"\n#include <c.glsl>\n#define WIDTH (B + C)\n");
  folder.write("sub dir/b.glsl", "#define B 1\n");
  folder.write("sub dir/c.glsl", "#define C 2\n");
  folder.write("system/b.glsl", "#define B 10\n");
  folder.write("system/c.glsl", "#define C 20\n");
  CHECK(width_of(compile_glsl_file(folder.path() / "main.comp", {.include_directories = {folder.path() / "system"}})) ==
        21);
}

TEST_CASE("includes take backslashes and honour #pragma once") {
  const TemporaryFolder folder;
  const scoria::GlslOptions options{.include_directories = {folder.path()}};
  folder.write("common/a.glsl", "// Once.\r\n # pragma once /* only\n*/\n#include \"b.glsl\"\nconst uint a = 3;");
  folder.write("common/b.glsl", "#pragma once\n#include \"../common/a.glsl\"\nconst uint b = 4;\n");
  folder.write("term.glsl", "#if 0\n#pragma once\n#endif\n/*\n#pragma once\n*/\n+ 10\n");
  folder.write("bad.glsl", "\n#pragma once\nint x = missing;\n");
  CHECK(width_of(compile_glsl(R"(#version 460
    #include "common\a.glsl"
    #include <common\b.glsl>
    #include "common/a.glsl"
    const uint WIDTH = a + b
    #include <term.glsl>
    #include <term.glsl>
    ;)" + sized_by_width,
                              options)) == 27);
  CHECK_THROWS_WITH(compile_glsl("#version 460\n#include <bad.glsl>\n", options), ContainsSubstring("bad.glsl:3:"));
}

TEST_CASE("compile errors give the file and the line") {
  const TemporaryFolder folder;
  const scoria::GlslOptions options{.defines = {{"A", 1}}, .include_directories = {folder.path()}, .name = "mine.comp"};
  folder.write("bad.glsl", "\n\n\nint x = missing;\n");
  folder.write("loop.glsl", "#include \"loop.glsl\"\n#include \"loop.glsl\"\n");
  CHECK_THROWS_WITH(compile_glsl("#version 460\r\n\r\nvoid main() { y = 1; }", options),
                    ContainsSubstring("mine.comp:3:"));
  CHECK_THROWS_WITH(compile_glsl("#version 460\n#include <bad.glsl>\n", options), ContainsSubstring("bad.glsl:4:"));
  CHECK_THROWS_WITH(compile_glsl("#version 460\n#include <none.glsl>\n", options),
                    ContainsSubstring("include_directories"));
  CHECK_THROWS_WITH(compile_glsl("#version 460\n#include <loop.glsl>\n", options), ContainsSubstring("include guard"));
  CHECK_THROWS_WITH(compile_glsl("#version 460\n"), ContainsSubstring("entry point"));
  CHECK_THROWS_AS(compile_glsl(""), scoria::Error);
  CHECK_THROWS_WITH(compile_glsl_file(folder.path()), ContainsSubstring("not a readable file"));
}

TEST_CASE("cached SPIR-V is reused until a define or an included file changes") {
  const TemporaryFolder folder;
  const TemporaryFolder cache;
  const std::string source = "#version 460\n#include \"size.glsl\"\n" + sized_by_width;
  scoria::GlslOptions options{.defines = {{"EXTRA", 0}},
                              .include_directories = {folder.path() / "first", folder.path()},
                              .cache_directory = cache.path()};
  folder.write("size.glsl", "#define WIDTH (2 + EXTRA)\n");
  const auto first = compile_glsl(source, options);
  const std::filesystem::path entry = cache.entries().at(0);
  const auto long_ago = std::filesystem::last_write_time(entry) - std::chrono::hours(24);
  std::filesystem::last_write_time(entry, long_ago);
  CHECK(compile_glsl(source, options) == first);
  CHECK(std::filesystem::last_write_time(entry) == long_ago);

  folder.write("size.glsl", "#define WIDTH (3 + EXTRA)\n");
  CHECK(width_of(compile_glsl(source, options)) == 3);
  folder.write("first/size.glsl", "#define WIDTH (4 + EXTRA)\n");
  CHECK(width_of(compile_glsl(source, options)) == 4);
  options.defines = {{"EXTRA", 10}};
  CHECK(width_of(compile_glsl(source, options)) == 14);
}

TEST_CASE("a cache file that is cut, changed or another's is a miss") {
  const TemporaryFolder folder;
  const DiskCache cache(folder.path(), "driver 1");
  const std::string contents("a\0b\r\n", 5);
  REQUIRE(cache.store("key", contents));
  CHECK(cache.load("key") == contents);
  CHECK_FALSE(cache.load("other"));
  const std::filesystem::path path = folder.entries().at(0);
  const std::string good = scoria::detail::read_file(path, 1000).value_or("");
  for (std::size_t i = 0; i < good.size(); ++i) {
    folder.write(path, good.substr(0, i));
    CHECK_FALSE(cache.load("key"));
    std::string changed = good;
    changed[i] ^= 1;
    folder.write(path, changed);
    CHECK_FALSE(cache.load("key"));
  }

  const TemporaryFolder elsewhere;
  REQUIRE(DiskCache(elsewhere.path(), "driver 2").store("key", "foreign"));
  std::filesystem::copy_file(elsewhere.entries().at(0), path, std::filesystem::copy_options::overwrite_existing);
  CHECK_FALSE(cache.load("key"));
  REQUIRE(cache.store("key", "rebuilt"));
  CHECK(cache.load("key") == "rebuilt");
  CHECK_FALSE(DiskCache(path / "under a file", "driver 1").store("key", "lost"));
}

TEST_CASE("a reader sees only whole cache files while writers replace them") {
  const TemporaryFolder folder;
  const DiskCache cache(folder.path(), "driver");
  const std::string a(50'000, 'a');
  const std::string b(70'000, 'b');
  REQUIRE(cache.store("key", a));
  {
    const auto write = [&](const std::string& contents) {
      for (int i = 0; i < 100; ++i) cache.store("key", contents);
    };
    const std::jthread first(write, a);
    const std::jthread second(write, b);
    int whole = 0;
    for (int i = 0; i < 100; ++i) {
      const auto seen = cache.load("key");
      whole += seen == a || seen == b ? 1 : 0;
    }
    CHECK(whole == 100);
  }
  CHECK(folder.entries().size() == 1);
}
