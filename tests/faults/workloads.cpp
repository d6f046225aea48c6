#include "faults/workloads.hpp"

#include <algorithm>
#include <numeric>

#include <scoria/scoria.hpp>

#include "support/kernels.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using WordBuffer = Buffer<std::uint32_t>;

Words scrambled(std::size_t count) {
  Words words = counting(count);
  for (std::uint32_t& word : words) word = (word + 1) * 2654435761U;
  return words;
}

/// Every input starts at an odd element, so nothing can rely on its alignment.
Span<std::uint32_t> upload_at_odd_offset(const Queue& queue, const Words& words) {
  Span<std::uint32_t> span = WordBuffer(queue.device(), words.size() + 1).subspan(1);
  queue.upload(words, span);
  return span;
}

Workload::Run core(const Device& device) {
  return [add_one = AddOne(device), blend = Blend(device)](const Queue& queue, std::size_t count) {
    const Queue transfer(queue.device(), {.kind = QueueKind::transfer});
    const WordBuffer values = transfer.upload(counting(count), {.name = "values"});
    const QueryPool<Timestamp> stamps(queue.device(), 2);
    const CommandList list = queue.record([&](Commands& cmd) {
      const Scratch scratch = cmd.scratch(values.size_bytes());
      cmd.reset(stamps);
      cmd.timestamp(stamps, 0);
      cmd.fill(scratch.span().as<std::uint16_t>().subspan(0, 1), 0);
      cmd.fill(scratch.span().as<std::uint16_t>().subspan(1), 0);
      add_one(cmd, values);
      blend(cmd, scratch.span().as<std::uint32_t>(), values);
      cmd.timestamp(stamps, 1);
    });
    queue.submit(list);
    Words expected = counting(count, 1);
    for (std::uint32_t& word : expected) word *= 3;
    return transfer.download(values) == expected && stamps.nanoseconds(0, 1) >= 0;
  };
}

Workload::Run scan(const Device& device) {
  return [scan = Scan<std::uint32_t>(device)](const Queue& queue, std::size_t count) {
    Words words = scrambled(count);
    const Span<std::uint32_t> values = upload_at_odd_offset(queue, words);
    queue.submit([&](Commands& cmd) { scan.inclusive(cmd, values, values); });
    std::partial_sum(words.begin(), words.end(), words.begin());
    return queue.download(values) == words;
  };
}

Workload::Run reduce(const Device& device) {
  return [reduce = Reduce<std::uint32_t>(device)](const Queue& queue, std::size_t count) {
    const Words words = scrambled(count);
    const Span<std::uint32_t> values = upload_at_odd_offset(queue, words);
    const WordBuffer sum(queue.device(), 1);
    queue.submit([&](Commands& cmd) { reduce.sum(cmd, values, sum); });
    return queue.download(sum).front() == std::accumulate(words.begin(), words.end(), 0U);
  };
}

Workload::Run select_flagged(const Device& device) {
  return [select = Select<std::uint32_t>(device)](const Queue& queue, std::size_t count) {
    Words words = scrambled(count);
    for (std::uint32_t& word : words) word >>= 30;
    const Span<std::uint32_t> values = upload_at_odd_offset(queue, words);
    const WordBuffer out(queue.device(), count);
    const WordBuffer kept(queue.device(), 1);
    queue.submit([&](Commands& cmd) { select.flagged(cmd, values, values, out, kept); });
    std::erase(words, 0U);
    return queue.download(out.subspan(0, queue.download(kept).front())) == words;
  };
}

}  // namespace

const std::vector<Workload>& scoria::test::workloads() {
  static const std::vector<Workload> all{
      {"core", core}, {"scan", scan}, {"reduce", reduce}, {"select", select_flagged}};
  return all;
}
