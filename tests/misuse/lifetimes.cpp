// Objects that were moved from, views that outlive their owners, and objects of another device.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using WordBuffer = Buffer<std::uint32_t>;

/// Moves out of `object` and drops the result.
template <class T>
void move_away(T& object) {
  [[maybe_unused]] const T taken = std::move(object);
}

}  // namespace

TEST_CASE("A moved-from buffer or span is refused, where an empty one means that there is none") {
  const Gpu gpu;
  const WordBuffer keys = gpu.queue.upload(Words{3, 1, 2});
  const WordBuffer out(gpu.device, 3);
  const WordBuffer one(gpu.device, 1);
  WordBuffer gone(gpu.device, 1);
  Span<std::byte> gone_span = out.as<std::byte>();
  move_away(gone);
  move_away(gone_span);
  CHECK((gone.empty() && gone_span.offset() == 0));
  const RadixSort<std::uint32_t> sort(gpu.device);
  const Reduce<std::uint32_t> reduce(gpu.device);
  const AddOne add_one(gpu.device);
  const Blend blend(gpu.device);
  const auto refused = [](const std::function<void()>& call) {
    return refuses(call, ErrorKind::invalid_argument, {"moved from"});
  };
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refused([&] { sort(cmd, keys, {.count = gone}); }));
    CHECK(refused([&] { sort(cmd, keys, {.scratch = gone_span}); }));
    CHECK(refused([&] { sort(cmd, gone); }));
    CHECK(refused([&] { reduce.sum(cmd, keys, one, {.count = gone.subspan(0)}); }));
    CHECK(refused([&] { reduce.minimum(cmd, keys, one, {.positions = gone_span.as<std::uint32_t>()}); }));
    CHECK(refused([&] { reduce.sum(cmd, gone, one); }));
    CHECK(refused([&] { add_one(cmd, gone); }));
    CHECK(refused([&] { blend(cmd, gone, out); }));
    CHECK(refused([&] { cmd.fill(gone, 0U); }));
    CHECK(refused([&] { cmd.observe(nullptr); }));
    reduce.sum(cmd, keys, one, {.count = WordBuffer()});
  });
  CHECK(refused([&] { static_cast<void>(gpu.queue.download(gone)); }));
  CHECK(refused([&] { gpu.queue.upload(Words{1}, gone); }));
  CHECK(refused([&] { static_cast<void>(map(gone)); }));
  CHECK(refused([&] { observe(gpu.device, nullptr); }));
  CHECK(gpu.queue.download(one) == Words{6});
  gone = {};
  CHECK(gpu.queue.download(gone).empty());
}

TEST_CASE("A dispatch of no threads takes empty buffers and records nothing") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const AddOne add_one(gpu.device);
  const WordBuffer three(gpu.device, 3);
  gpu.queue.submit([&](Commands& cmd) {
    add_one(cmd, WordBuffer(gpu.device, 0));
    add_one(cmd, WordBuffer());
    add_one(cmd, three.subspan(3));
  });
  CHECK(fake.calls("vkCmdDispatch") == 0);
}

TEST_CASE("Steps and zones follow their list through a move, and may outlive it") {
  struct Listener : Observer {
    void end_step(Commands& cmd) noexcept override { ended.push_back(&cmd); }
    std::vector<const Commands*> ended;
  };
  const Gpu gpu;
  const Profiler profiler(gpu.device);
  const WordBuffer word(gpu.device, 1);
  const auto listener = std::make_shared<Listener>();
  gpu.queue
      .submit([&](Commands& outer) {
        Commands first = Commands::wrap(gpu.device, outer.handle());
        first.observe(listener);
        const auto zone = profiler.zone(first, "zone");
        const auto outliving = first.step("outliving");
        std::optional<Commands::Step> step(std::in_place, first, "step");
        Commands second = std::move(first);
        second.fill(word, 7U);
        step.reset();
        CHECK(listener->ended == std::vector<const Commands*>{&second});
        // NOLINTNEXTLINE(bugprone-use-after-move)
        CHECK(refuses([&] { first.fill(word, 8U); }, ErrorKind::invalid_argument, {"moved from"}));
        outer.retain(second.finish().recording());
      })
      .wait();
  CHECK(gpu.queue.download(word) == Words{7});
  CHECK(profiler.report().find("zone/outliving/step/fill") != nullptr);
}

TEST_CASE("An access, and a reference to a temporary's span, keep their buffer or scratch") {
  const Gpu gpu;
  const Kernel blend(gpu.device, spirv::blend);
  const BufferAccess source = reads(gpu.queue.upload(Words{5}));
  const Span<std::uint32_t>& seen = WordBuffer(gpu.device, 1).span();
  gpu.queue.submit([&](Commands& cmd) {
    const Span<std::byte>& bytes = cmd.scratch(4).span();
    Span<std::uint32_t> word = cmd.scratch(4).span().as<std::uint32_t>();
    cmd.fill(word, 1U);
    const BufferAccess target = updates(word);
    word = {};
    cmd.fill(cmd.scratch(4).span().as<std::uint32_t>(), 100U);
    cmd.fill(bytes.as<std::uint32_t>(), 200U);
    cmd.fill(seen, 0U);
    blend(cmd, Groups{1}, source, target, 1U);
    blend(cmd, Groups{1}, target, updates(seen), 1U);
  });
  CHECK(gpu.queue.download(seen) == Words{3 * 1 + 5});
}

TEST_CASE("Handles and dispatchers still work after a move, and what is emptied by one is refused") {
  const Gpu gpu;
  const auto after_move = [](auto object, auto use) {
    move_away(object);
    use(object);
  };
  const auto refused = [&](auto object, auto use) {
    return refuses([&] { after_move(std::move(object), use); }, ErrorKind::invalid_argument, {"moved from"});
  };
  const WordBuffer word(gpu.device, 1);
  const WordBuffer pair = gpu.queue.upload(Words{0, 1});
  after_move(gpu.instance, [](const Instance& instance) { CHECK(!instance.physical_devices().empty()); });
  after_move(gpu.device, [](const Device& device) { CHECK(WordBuffer(device, 2).size() == 2); });
  after_move(gpu.queue, [&](const Queue& queue) { CHECK(queue.download(pair) == Words{0, 1}); });
  after_move(Profiler(gpu.device), [](const Profiler& profiler) { CHECK(profiler.report().zones.empty()); });
  after_move(Segments::offsets(pair), [](const Segments& segments) { CHECK(segments.count_in(1) == 1); });
  after_move(RadixSort<std::uint32_t>(gpu.device), [](const auto& sort) { CHECK(!sort.steps(9).empty()); });
  after_move(gpu.queue.submit([](Commands& /*cmd*/) {}),
             [](const Event& event) { CHECK(event.semaphore().value > 0); });
  CHECK(refused(gpu.queue.record([](Commands& /*cmd*/) {}), [&](const CommandList& list) { gpu.queue.submit(list); }));

  const Kernel blend(gpu.device, spirv::blend);
  const Image<float, 2> image(gpu.device, {1, 1});
  gpu.queue.submit([&](Commands& cmd) {
    cmd.fill(word, 1U);
    after_move(blend, [&](const Kernel& kernel) { kernel(cmd, Groups{1}, reads(pair), updates(word), 1U); });
    const auto run = [&](const auto& size) { blend(cmd, size, reads(pair), updates(word), 1U); };
    CHECK(refused(Indirect{pair}, run));
    CHECK(refused(IndirectThreads{word}, run));
    after_move(reads(gpu.queue.upload(Words{4})),
               [&](const auto& use) { blend(cmd, Groups{1}, use, updates(word), 1U); });
    CHECK(refused(pair.span(), [](const auto& offsets) { static_cast<void>(Segments::offsets(offsets)); }));
    CHECK(refused(pair.span(), [&](const auto& span) { cmd.copy(span, pair); }));
    CHECK(refused(pair.span(), [&](const auto& span) { cmd.copy(span, image); }));
    CHECK(refused(cmd.scratch(4), [&](const Scratch& scratch) { cmd.fill(scratch.span(), std::byte{}); }));
    CHECK(refused(image.level(0), [&](const ImageView& view) { cmd.clear(view); }));
    CHECK(refused(ImageRegion(image), [&](const ImageRegion& region) { cmd.copy(word, region); }));
    CHECK(refused(QueryPool<Timestamp>(gpu.device, 1), [&](const auto& pool) { cmd.timestamp(pool, 0); }));
  });
  CHECK(gpu.queue.download(word) == Words{13});
}

TEST_CASE("A sampled image keeps its sampler") {
  const Gpu gpu;
  const Kernel probe(gpu.device, compile_glsl(R"(#version 460
    layout(binding = 0) uniform sampler2D image;
    layout(binding = 1) writeonly buffer Out { float value; };
    void main() { value = textureLod(image, vec2(0.75, 0.5), 0.0).x; })"));
  const Image<float, 2> image(gpu.device, {2, 1});
  gpu.queue.upload(std::vector{3.0F, 5.0F}, image);
  std::optional<Sampler> sampler(std::in_place, gpu.device, SamplerOptions{.filter = VK_FILTER_NEAREST});
  const Sampled pair = sampled(image, *sampler);
  sampler.reset();
  const Buffer<float> value(gpu.device, 1);
  Sampled gone = sampled(image, Sampler(gpu.device));
  move_away(gone);
  gpu.queue.submit([&](Commands& cmd) {
    probe(cmd, Groups{1}, pair, value);
    CHECK(refuses([&] { probe(cmd, Groups{1}, gone, value); }, ErrorKind::invalid_argument, {"moved from"}));
  });
  CHECK(gpu.queue.download(value) == std::vector{5.0F});
}

TEST_CASE("A transfer that is given another device's memory names the call that was made") {
  const Gpu gpu;
  const Device other(gpu.instance);
  const WordBuffer own(gpu.device, 1);
  const WordBuffer buffer(other, 1);
  const Image<std::uint32_t, 1> image(other, {1});
  Words host{1};
  const auto refused = [](std::string_view words, const std::function<void()>& call) {
    return refuses(call, ErrorKind::invalid_argument, {words, "another Device"});
  };
  CHECK(refused("upload: a buffer", [&] { gpu.queue.upload(host, buffer); }));
  CHECK(refused("upload: an image", [&] { gpu.queue.upload(host, image); }));
  CHECK(refused("download: a buffer", [&] { gpu.queue.download(buffer, host); }));
  CHECK(refused("download: an image", [&] { gpu.queue.download(image, host); }));
  CHECK(refused("upload_async: a buffer", [&] { gpu.queue.upload_async(host, buffer); }));
  CHECK(refused("upload_async: an image", [&] { gpu.queue.upload_async(host, image); }));
  CHECK(refused("download_async: a buffer", [&] { gpu.queue.download_async(buffer, host); }));
  CHECK(refused("download_async: an image", [&] { gpu.queue.download_async(image, host); }));
  CHECK(refused("copy_from: a buffer", [&] { gpu.queue.copy_from(gpu.queue, buffer, own); }));
  CHECK(refused("copy_from: a buffer", [&] { gpu.queue.copy_from(gpu.queue, own, buffer); }));
}
