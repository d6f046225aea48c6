#include <array>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <string>
#include <vector>

#include "kernel/image_kernels.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

/// An image of 3-D or layered texels on the host.
struct Model {
  std::array<std::size_t, 3> size;
  Floats texels = Floats(size[0] * size[1] * size[2]);

  [[nodiscard]] std::vector<std::size_t> box(std::array<std::size_t, 3> at, std::array<std::size_t, 3> length) const {
    std::vector<std::size_t> indices;
    for (std::size_t z = at[2]; z < at[2] + length[2]; ++z) {
      for (std::size_t y = at[1]; y < at[1] + length[1]; ++y) {
        for (std::size_t x = at[0]; x < at[0] + length[0]; ++x) indices.push_back((z * size[1] + y) * size[0] + x);
      }
    }
    return indices;
  }
};

}  // namespace

TEST_CASE("images of each rank, with layers and levels, hold what was uploaded") {
  const Gpu gpu;
  const Image<Rgba8, 1> line(gpu.device, {3}, {.layers = 2});
  const std::vector<Rgba8> colours{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 0, 1, 2},
                                   {3, 4, 5, 6}, {7, 8, 9, 0}, {255, 0, 0, 1}};
  gpu.queue.upload(colours, line);
  CHECK(gpu.queue.download(line) == colours);
  CHECK(gpu.queue.download<std::uint8_t>(line.layer(1).region({2}, {1})) == std::vector<std::uint8_t>{255, 0, 0, 1});

  const Image<float, 3> volume(gpu.device, {5, 4, 3}, {.levels = 3});
  CHECK(volume.level(1).extent() == Extent(2, 2, 1));
  gpu.queue.upload(ramp(60), volume);
  gpu.queue.upload(ramp(4, 100), volume.level(1));
  CHECK(gpu.queue.download(volume) == ramp(60));
  CHECK(gpu.queue.download<float>(volume.levels(1, 2)) == ramp(4, 100));

  AnyImage any(gpu.device, {2, 1}, {.format = VK_FORMAT_R16G16B16A16_SFLOAT});
  gpu.queue.submit([&](Commands& cmd) { cmd.clear(any, {0.5, -2, 1024, 1}); });
  CHECK(refuses([&] { Image<Rgba16f, 3>(std::move(any)); }, ErrorKind::invalid_argument, {"3 dimensions"}));
  const Image<Rgba16f, 2> typed(std::move(any));
  CHECK(gpu.queue.download(typed).at(1) == Rgba16f{half(0.5F), half(-2.0F), half(1024.0F), half(1.0F)});
}

TEST_CASE("clear sets only its view, and integers exactly") {
  const Gpu gpu;
  const Image<std::uint32_t, 2> image(gpu.device, {2, 1}, {.layers = 2, .levels = 2});
  const Image<std::int8_t, 1> small(gpu.device, {1});
  gpu.queue.submit([&](Commands& cmd) {
    cmd.clear(image);
    cmd.clear(image.layer(1).level(0), 0xFFFFFFFFU);
    cmd.clear(small, -128);
    CHECK(refuses([&] { cmd.clear(small, 128); }, ErrorKind::invalid_argument, {"-128 to 127"}));
    CHECK(refuses([&] { cmd.clear(image, 0.5); }, ErrorKind::invalid_argument, {"whole numbers"}));
  });
  CHECK(gpu.queue.download(image) == std::vector<std::uint32_t>{0, 0, 0xFFFFFFFF, 0xFFFFFFFF});
  CHECK(gpu.queue.download<std::uint32_t>(image.level(1)) == std::vector<std::uint32_t>{0, 0});
  CHECK(gpu.queue.download(small) == std::vector<std::int8_t>{-128});
}

TEST_CASE("random copies by region agree with a model on the host") {
  const Gpu gpu;
  const Image<float, 3> volume(gpu.device, {7, 5, 3});
  const std::array layered{Image<float, 2>(gpu.device, {7, 5}, {.layers = 3}),
                           Image<float, 2>(gpu.device, {7, 5}, {.layers = 3})};
  const std::array<ImageView, 3> images{layered[0], layered[1], volume};
  std::array models{Model{{7, 5, 3}}, Model{{7, 5, 3}}, Model{{7, 5, 3}}};
  for (std::size_t i = 0; i < 3; ++i)
    gpu.queue.upload(models[i].texels = ramp(105, 200.0F * static_cast<float>(i)), images[i]);
  const Buffer<float> between(gpu.device, 106);
  std::mt19937 random(11);
  gpu.queue.submit([&](Commands& cmd) {
    for (int round = 0; round < 30; ++round) {
      const std::array<std::size_t, 3> n{1 + random() % 5, 1 + random() % 4, 1 + random() % 2};
      const std::size_t from = random() % 3;
      const std::size_t to = random() % 3;
      const auto pick = [&](std::size_t i) {
        const std::array<std::size_t, 3> at{random() % (8 - n[0]), random() % (6 - n[1]), random() % (4 - n[2])};
        const ImageRegion region =
            i == 2 ? volume.region({at[0], at[1], at[2]}, {n[0], n[1], n[2]})
                   : images[i]
                         .layers(static_cast<std::uint32_t>(at[2]), static_cast<std::uint32_t>(n[2]))
                         .region({at[0], at[1]}, {n[0], n[1]});
        return std::pair(region, models[i].box(at, n));
      };
      const auto [source, read] = pick(from);
      const auto [target, written] = pick(to);
      if ((from == 2) == (to == 2)) {
        cmd.copy(source, target);
      } else {
        cmd.copy(source, between.subspan(1, source.size()));
        cmd.copy(between.subspan(1, source.size()), target);
      }
      const Floats before = models[from].texels;
      for (std::size_t i = 0; i < read.size(); ++i) models[to].texels[written[i]] = before[read[i]];
    }
  });
  for (std::size_t i = 0; i < 3; ++i) CHECK(gpu.queue.download<float>(images[i]) == models[i].texels);
}

TEST_CASE("an image that cannot be made or copied is refused with what is allowed") {
  const Gpu gpu;
  const Device& device = gpu.device;
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  CHECK(refuses([&] { Image<float, 2>(device, {4, 0}); }, invalid, {"4 x 0"}));
  CHECK(refuses([&] { Image<float, 2>(device, {4, -1}); }, invalid, {"negative"}));
  CHECK(refuses([&] { Image<float, 2>(device, {1 << 30, 1 << 30}); }, ErrorKind::unsupported, {"allows at most"}));
  CHECK(refuses([&] { Image<float, 2>(device, {4, 5}, {.levels = 4}); }, invalid, {"at most 3 levels"}));
  CHECK(refuses([&] { Image<float, 3>(device, {2, 2, 2}, {.layers = 2}); }, invalid, {"one layer"}));
  CHECK(refuses([&] { Image<float, 1>(device, {2}, {.format = VK_FORMAT_R8_UNORM}); }, invalid, {"1 bytes", "has 4"}));
  CHECK(refuses([&] { AnyImage(device, {2}, {}); }, invalid, {"no format"}));
  CHECK(refuses(
      [&] {
        AnyImage(device, {4, 4}, {.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK});
      },
      ErrorKind::unsupported, {"uncompressed"}));
  CHECK(refuses(
      [&] {
        AnyImage(device, {4, 4}, {.format = VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, .usage = VK_IMAGE_USAGE_STORAGE_BIT});
      },
      ErrorKind::unsupported, {"E5B9G9R9", "only sampling"}));
  CHECK(refuses([&] { Sampler(device, {.address = VK_SAMPLER_ADDRESS_MODE_REPEAT, .unnormalized = true}); }, invalid,
                {"cannot repeat"}));

  Image<float, 2> image(device, {4, 4}, {.name = "tile"});
  CHECK(refuses([&] { static_cast<void>(image.region({3, 0}, {2, 1})); }, invalid, {"\"tile\" of 4 x 4"}));
  CHECK(refuses([&] { static_cast<void>(image.level(1)); }, invalid, {"1 levels"}));
  CHECK(refuses([&] { gpu.queue.upload(ramp(15), image); }, invalid, {"16 texels", "15 elements"}));
  CHECK(refuses([&] { gpu.queue.upload(std::vector<double>(8), image); }, invalid, {"elements of 8"}));
  const Buffer<std::uint8_t> bytes(device, 65);
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { cmd.copy(bytes.subspan(1), image); }, invalid, {"byte 1"}));
    CHECK(refuses(
        [&] {
          cmd.copy(image.region({}, {2, 2}), image.region({2, 2}, {2, 1}));
        },
        invalid, {"2 x 2", "2 x 1"}));
    CHECK(refuses([&] { cmd.transition(image, VK_IMAGE_LAYOUT_UNDEFINED); }, invalid, {"discard"}));
    image.release();
    CHECK(refuses([&] { cmd.clear(image); }, invalid, {"released"}));
  });
}

TEST_CASE("samplers filter, address and count texels as their options say") {
  const Gpu gpu;
  const Kernel kernel = probe(gpu.device);
  const Image<R8, 2> image(gpu.device, {2, 1}, {.levels = 2});
  gpu.queue.upload(std::vector<R8>{{0}, {200}}, image);
  gpu.queue.upload(std::vector<R8>{{40}}, image.level(1));
  const auto at = [&](const SamplerOptions& options, float x, float level = 0) {
    const Buffer<float> point = gpu.queue.upload(Floats{x, 0.5F});
    gpu.queue.submit([&](Commands& cmd) {
      kernel(cmd, Threads{1}, sampled(image.levels(0, options.unnormalized ? 1 : 2), Sampler(gpu.device, options)),
             point, level);
    });
    return Catch::Approx(gpu.queue.download(point)[0] * 255).margin(1.5);
  };
  CHECK(at({}, 0.6F) == 200);
  CHECK(at({}, 7.25F) == 200);
  CHECK(at({}, 0.6F, 1) == 40);
  CHECK(at({.filter = VK_FILTER_LINEAR}, 0.375F) == 50);
  CHECK(at({.address = VK_SAMPLER_ADDRESS_MODE_REPEAT}, 1.25F) == 0);
  CHECK(at({.address = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, .border = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE}, 1.25F) ==
        255);
  CHECK(at({.filter = VK_FILTER_LINEAR, .unnormalized = true}, 1.25F) == 150);
}

TEST_CASE("a kernel takes arrays, volumes and separate samplers") {
  const Gpu gpu;
  const Kernel kernel = kernel_of(gpu.device, R"(
    layout(binding = 0) uniform texture3D volume;
    layout(binding = 1) uniform sampler nearest;
    layout(binding = 2, r32i) writeonly uniform iimage1DArray lines;
    void main() {
      vec3 at = (vec3(gl_WorkGroupID.x, 1, gl_WorkGroupID.y) + 0.5) / 2.0;
      imageStore(lines, ivec2(gl_WorkGroupID), ivec4(-textureLod(sampler3D(volume, nearest), at, 0.0)));
    })");
  const Image<float, 3> volume(gpu.device, {2, 2, 2});
  const Image<std::int32_t, 1> lines(gpu.device, {2}, {.layers = 3});
  gpu.queue.upload(ramp(8), volume);
  gpu.queue.submit([&](Commands& cmd) {
    cmd.clear(lines);
    kernel(cmd, Groups{2, 2}, volume, Sampler(gpu.device), lines.layers(1, 2));
  });
  CHECK(gpu.queue.download(lines) == std::vector{0, 0, -2, -3, -6, -7});
}

TEST_CASE("an image that does not fit its binding is refused") {
  const Gpu gpu;
  const Kernel add = add_one(gpu.device);
  const Kernel sample = probe(gpu.device);
  const Image<float, 2> good(gpu.device, {2, 2}, {.levels = 2});
  const Buffer<float> points(gpu.device, 2);
  gpu.queue.submit([&](Commands& cmd) {
    const auto as_target = [&](const ImageView& image, std::string_view words) {
      return refuses([&] { add(cmd, Groups{1}, good, image); }, ErrorKind::invalid_argument, {words});
    };
    CHECK(as_target(Image<float, 1>(gpu.device, {2}), "binding 1 (target) is a 2-D image"));
    CHECK(as_target(Image<float, 2>(gpu.device, {2, 2}, {.layers = 2}), "has 2 layers"));
    CHECK(as_target(Image<Rgba8, 2>(gpu.device, {2, 2}), "the qualifier rgba8"));
    CHECK(as_target(Image<Rgba8, 2>(gpu.device, {2, 2}),
                    "for r32f (VK_FORMAT_R32_SFLOAT), but argument 2 is VK_FORMAT_R8G8B8A8_UNORM"));
    CHECK(as_target(Image<float, 2>(gpu.device, {2, 2}, {.usage = VK_IMAGE_USAGE_SAMPLED_BIT}), "USAGE_STORAGE_BIT"));
    CHECK(as_target({}, "released"));
    const auto through = [&](const ImageView& image, const SamplerOptions& options, std::string_view words) {
      return refuses([&] { sample(cmd, Groups{1}, sampled(image, Sampler(gpu.device, options)), points, 0.0F); },
                     ErrorKind::invalid_argument, {words});
    };
    CHECK(through(Image<std::uint32_t, 2>(gpu.device, {2, 2}), {}, "texels of uint"));
    CHECK(through(good, {.unnormalized = true}, "only one level"));
    CHECK(through(good,
                  {.address = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, .border = VK_BORDER_COLOR_INT_OPAQUE_BLACK},
                  "FLOAT"));
    CHECK(
        refuses([&] { sample(cmd, Groups{1}, good, points, 0.0F); }, ErrorKind::invalid_argument, {"scoria::sampled"}));
  });
}
