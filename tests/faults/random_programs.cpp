// Seeded random programs on overlapping spans, over several queues and threads, against a model on the host.

#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <thread>

#include <catch2/catch_test_macros.hpp>
#include <scoria/fft.hpp>
#include <scoria/scoria.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

struct Dispatchers {
  explicit Dispatchers(const Device& device)
      : add_one(device),
        blend(device),
        scan(device),
        reduce(device),
        sort(device),
        fft(device, {.shape = {4}, .batch = transforms}) {}

  static constexpr std::size_t transforms = 10;

  AddOne add_one;
  Blend blend;
  Scan<std::uint32_t> scan;
  Reduce<std::uint32_t> reduce;
  RadixSort<std::uint32_t> sort;
  Fft<float> fft;
};

/// A span on the device and its twin on the host.
struct Twin {
  Span<std::uint32_t> device;
  std::shared_ptr<Words> whole;
  std::size_t first = 0;

  [[nodiscard]] auto begin() const { return whole->begin() + static_cast<std::ptrdiff_t>(first); }
  [[nodiscard]] auto end() const { return begin() + static_cast<std::ptrdiff_t>(device.size()); }
  [[nodiscard]] Twin part(std::size_t offset, std::size_t count) const {
    return {device.subspan(offset, count), whole, first + offset};
  }
  /// A model holds only this, so that dropping a buffer really drops it.
  [[nodiscard]] auto host() const {
    return [keep = whole, view = std::span(begin(), end())] { return view; };
  }
};

/// What a command does to the host's twins.
using Model = std::function<void()>;

class Program {
 public:
  Program(const Device& device, const Dispatchers& dispatchers, std::uint32_t seed)
      : device_(device), use_(dispatchers), random_(seed), image_(device, {16, 8}) {
    queue(QueueKind::compute).upload(*texels_, image_);
    for (Twin& buffer : buffers_) buffer = fresh();
  }

  /// The step at which the device and the model first differ, or nothing.
  std::optional<int> run(int steps) {
    for (int step = 0; step < steps; ++step) {
      if (!take_step()) return step;
    }
    for (const Twin& buffer : buffers_) {
      if (!agrees(buffer)) return steps;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t buffer_words = 12'000;

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::uint32_t word() { return static_cast<std::uint32_t>(random_()); }
  std::size_t length() { return 1 + below(below(4) == 0 ? buffer_words / 3 : 300); }
  Queue queue(QueueKind kind) { return Queue(device_, {.kind = kind, .index = word()}); }
  Queue any_queue() { return queue(below(2) == 0 ? QueueKind::compute : QueueKind::transfer); }

  Twin fresh() {
    auto words = std::make_shared<Words>(buffer_words);
    std::generate(words->begin(), words->end(), [&] { return word(); });
    const Memory memory = std::array{Memory::device, Memory::device, Memory::upload, Memory::readback}[below(4)];
    return {any_queue().upload(*words, {.memory = memory}), words, 0};
  }

  /// Most spans lie near the start of their buffer, so that they often overlap.
  Twin span(std::size_t count, std::size_t alignment = 1) {
    const std::size_t room = below(3) == 0 ? buffer_words - count : 1000;
    return buffers_[below(buffers_.size())].part(below(room) / alignment * alignment, count);
  }

  Twin span_apart_from(const Twin& other, std::size_t count, std::size_t alignment = 1) {
    for (;;) {
      if (Twin found = span(count, alignment); !found.device.bytes().overlaps(other.device.bytes())) return found;
    }
  }

  bool agrees(const Twin& twin) { return any_queue().download(twin.device) == Words(twin.begin(), twin.end()); }

  Model transfer(Commands& cmd) {
    const Twin to = span(length());
    if (below(2) == 0) {
      const std::uint32_t value = word();
      cmd.fill(to.device, value);
      return [to = to.host(), value] { std::ranges::fill(to(), value); };
    }
    const Twin from = span_apart_from(to, to.device.size());
    cmd.copy(from.device, to.device);
    return [from = from.host(), to = to.host()] { std::ranges::copy(from(), to().begin()); };
  }

  Model add_one(Commands& cmd) {
    const Twin values = span(length(), 64);
    use_.add_one(cmd, values.device);
    return [values = values.host()] { std::ranges::for_each(values(), [](std::uint32_t& value) { ++value; }); };
  }

  Model blend(Commands& cmd) {
    const Twin to = span(length());
    const Twin from = span_apart_from(to, to.device.size());
    if (below(2) == 0) {
      use_.blend(cmd, from.device, to.device);
    } else {
      const Scratch scratch = cmd.scratch(from.device.size_bytes());
      cmd.copy(from.device, scratch.span().as<std::uint32_t>());
      use_.blend(cmd, scratch.span().as<std::uint32_t>(), to.device);
    }
    return [from = from.host(), to = to.host()] {
      for (std::size_t i = 0; i < to().size(); ++i) to()[i] = 3 * to()[i] + from()[i];
    };
  }

  Model scan(Commands& cmd) {
    const Twin from = span(length());
    const Twin to = below(2) == 0 ? from : span_apart_from(from, from.device.size());
    use_.scan.inclusive(cmd, from.device, to.device);
    return [from = from.host(), to = to.host()] { std::partial_sum(from().begin(), from().end(), to().begin()); };
  }

  Model reduce(Commands& cmd) {
    const Twin from = span(length());
    const Twin to = span_apart_from(from, 1);
    use_.reduce.sum(cmd, from.device, to.device);
    return [from = from.host(), to = to.host()] { to()[0] = std::accumulate(from().begin(), from().end(), 0U); };
  }

  Model sort(Commands& cmd) {
    const Twin keys = span(length());
    use_.sort(cmd, keys.device);
    return [keys = keys.host()] { std::ranges::sort(keys()); };
  }

  /// Of length 4 and of small integers, so that the result is exact and nowhere a zero, whose sign could differ.
  Model transform(Commands& cmd) {
    using Complex = std::complex<float>;
    using Four = std::array<Complex, 4>;
    const Twin from = span(8 * Dispatchers::transforms, 2);
    const Twin to = below(2) == 0 ? from : span_apart_from(from, from.device.size(), 2);
    const Complex x(static_cast<float>(10 + below(1000)), 10);
    const Four signal{x, Complex(1, 2)};
    const Four spectrum{x + Complex(1, 2), x + Complex(2, -1), x - Complex(1, 2), x - Complex(2, -1)};
    cmd.fill(from.device.as<Four>(), signal);
    use_.fft.forward(cmd, from.device.as<Complex>(), to.device.as<Complex>());
    return [from = from.host(), to = to.host(), signal, spectrum] {
      for (std::size_t at = 0; at < to().size(); at += 8) {
        std::memcpy(&from()[at], &signal, sizeof signal);
        std::memcpy(&to()[at], &spectrum, sizeof spectrum);
      }
    };
  }

  /// Swaps a span with the image's texels.
  Model through_image(Commands& cmd) {
    const Twin values = span(texels_->size());
    const Scratch old = cmd.scratch(values.device.size_bytes());
    cmd.copy(image_, old.span().as<std::uint32_t>());
    cmd.copy(values.device, image_);
    cmd.copy(old.span().as<std::uint32_t>(), values.device);
    return [values = values.host(), texels = texels_] { std::ranges::swap_ranges(values(), *texels); };
  }

  std::vector<Model> record(Commands& cmd, QueueKind kind) {
    static constexpr std::array commands{
        &Program::transfer, &Program::transfer, &Program::add_one, &Program::blend,     &Program::blend,
        &Program::scan,     &Program::reduce,   &Program::sort,    &Program::transform, &Program::through_image};
    std::vector<Model> models(1 + below(8));
    for (Model& model : models) model = (this->*commands[kind == QueueKind::compute ? below(commands.size()) : 0])(cmd);
    return models;
  }

  bool take_step() {
    const std::size_t choice = below(20);
    std::vector<Model> models;
    if (choice == 0) return agrees(span(length()));
    if (choice == 1) {
      buffers_[below(buffers_.size())] = fresh();
    } else if (choice == 2) {
      const Twin to = span(length());
      std::generate(to.begin(), to.end(), [&] { return word(); });
      any_queue().upload(Words(to.begin(), to.end()), to.device);
    } else if (choice == 3) {
      list_queue_ = queue(QueueKind::compute);
      list_ = list_queue_->record([&](Commands& cmd) { list_models_ = record(cmd, QueueKind::compute); });
    } else if (choice < 7 && list_) {
      const Queue other = queue(QueueKind::compute);
      (other.family() == list_queue_->family() ? other : *list_queue_).submit(*list_);
      models = list_models_;
    } else {
      const QueueKind kind = choice < 10 ? QueueKind::transfer : QueueKind::compute;
      queue(kind).submit([&](Commands& cmd) { models = record(cmd, kind); });
    }
    for (const Model& model : models) model();
    return true;
  }

  Device device_;
  const Dispatchers& use_;
  std::mt19937 random_;
  std::array<Twin, 3> buffers_;
  Image<std::uint32_t, 2> image_;
  std::shared_ptr<Words> texels_ = std::make_shared<Words>(counting(128));
  std::optional<Queue> list_queue_;
  std::optional<CommandList> list_;
  std::vector<Model> list_models_;
};

/// Runs one program on each of `threads` threads, which share the device, its queues and the dispatchers.
void run_programs(const Device& device, const Dispatchers& dispatchers, std::uint32_t first_seed, std::uint32_t threads,
                  int steps) {
  std::vector<std::string> outcomes(threads);
  std::vector<std::thread> running;
  for (std::uint32_t i = 0; i < threads; ++i) {
    running.emplace_back([&, i] {
      try {
        const std::optional<int> step = Program(device, dispatchers, first_seed + i).run(steps);
        if (step) outcomes[i] = "differs at step " + std::to_string(*step);
      } catch (const Error& error) {
        outcomes[i] = error.what();
      }
    });
  }
  for (std::thread& thread : running) thread.join();
  CAPTURE(first_seed);
  CHECK(outcomes == std::vector<std::string>(threads));
}

FakeOptions five_queues() {
  return {.devices = {{.families = {{.queues = 2}, {VK_QUEUE_COMPUTE_BIT}, {VK_QUEUE_TRANSFER_BIT, 2}}}}, .slow = true};
}

}  // namespace

TEST_CASE("Random programs under the barrier checker") {
  FakeDriver fake(five_queues());
  Gpu gpu(fake, {.compute_queues = 3});
  const Dispatchers dispatchers(gpu.device);
  run_programs(gpu.device, dispatchers, 1, 1, 200);
  run_programs(gpu.device, dispatchers, 2, 3, 60);
}

TEST_CASE("Random programs on the real queues") {
  Gpu gpu;
  run_programs(gpu.device, Dispatchers(gpu.device), 10, 4, 60);
}

TEST_CASE("Many long random programs", "[.soak]") {
  FakeDriver fake(five_queues());
  Gpu checked(fake, {.compute_queues = 3});
  run_programs(checked.device, Dispatchers(checked.device), 100, 4, 600);
  // Without validation the host runs ahead, and the queues really overlap.
  const Device device({.compute_queues = 4});
  run_programs(device, Dispatchers(device), 200, 4, 4000);
}
