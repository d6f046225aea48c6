// SELECT * FROM orders JOIN offers USING (product): a sort-merge join in which a key may repeat on both sides. It is
// one submission. The number of pairs stays on the device, and tells afterwards whether the room for them was enough.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <random>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

namespace {

using std::uint32_t;
using Words = scoria::Buffer<uint32_t>;

/// The rows of the two tables that match, by left row and then by right row.
struct Pairs {
  std::vector<uint32_t> left;
  std::vector<uint32_t> right;
  /// More than the vectors hold if there was too little room.
  uint32_t count = 0;

  bool operator==(const Pairs&) const = default;
};

/// Low products are more popular.
std::vector<uint32_t> make_products(std::size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::geometric_distribution<uint32_t> product(0.0002);
  std::vector<uint32_t> products(count);
  for (uint32_t& key : products) key = product(random);
  return products;
}

Pairs join(const scoria::Device& device, const std::vector<uint32_t>& left, const std::vector<uint32_t>& right,
           std::size_t room) {
  const scoria::Queue queue(device);
  const scoria::Sequence<uint32_t> sequence(device);
  const scoria::RadixSort<uint32_t, uint32_t> sort(device);
  const scoria::Search<uint32_t> search(device);
  const scoria::Scan<uint32_t> scan(device);
  const scoria::Permute<uint32_t> permute(device);
  const scoria::Elementwise subtract(device, "inout uint a, uint b", "a -= b;");
  const scoria::Elementwise add(device, "inout uint a, uint b", "a += b;");

  const Words left_keys = queue.upload(left);
  const Words right_keys = queue.upload(right);
  const Words right_rows(device, right.size());
  const Words first_match(device, left.size());
  const Words matches(device, left.size());
  const Words offsets(device, left.size() + 1);
  const scoria::Span<uint32_t> count = offsets.subspan(left.size());
  const Words ranks(device, room);
  const Words places(device, room);
  const Words left_of_pair(device, room);
  const Words right_of_pair(device, room);

  queue.submit([&](scoria::Commands& cmd) {
    // Once the right keys are sorted, the matches of a left row are a run of them.
    sequence.iota(cmd, right_rows);
    sort(cmd, right_keys, right_rows);
    search.lower_bound(cmd, right_keys, left_keys, first_match);
    search.upper_bound(cmd, right_keys, left_keys, matches);
    subtract(cmd, matches, first_match);
    // Each pair learns its left row, and which of that row's matches it is.
    scan.exclusive(cmd, matches, offsets);
    sequence.expand(cmd, offsets, left_of_pair, ranks);
    permute.gather(cmd, first_match, left_of_pair, places, {.count = count});
    add(cmd, {.count = count}, places, ranks);
    permute.gather(cmd, right_rows, places, right_of_pair, {.count = count});
  });

  const uint32_t found = queue.download(count)[0];
  const std::size_t kept = std::min<std::size_t>(found, room);
  return {queue.download(left_of_pair.subspan(0, kept)), queue.download(right_of_pair.subspan(0, kept)), found};
}

Pairs join_on_host(const std::vector<uint32_t>& left, const std::vector<uint32_t>& right) {
  std::map<uint32_t, std::vector<uint32_t>> rows;
  for (uint32_t row = 0; row < right.size(); ++row) rows[right[row]].push_back(row);
  Pairs pairs;
  for (uint32_t row = 0; row < left.size(); ++row) {
    for (const uint32_t match : rows[left[row]]) {
      pairs.left.push_back(row);
      pairs.right.push_back(match);
      ++pairs.count;
    }
  }
  return pairs;
}

}  // namespace

int main() try {
  const scoria::Device device;
  const std::vector<uint32_t> orders = make_products(100'000, 1);
  const std::vector<uint32_t> offers = make_products(20'000, 2);
  const Pairs pairs = join(device, orders, offers, 4 * orders.size());

  std::cout << orders.size() << " orders and " << offers.size() << " offers make " << pairs.count << " pairs, on "
            << device.info().name << '\n';
  for (std::size_t i = 0; i < std::min<std::size_t>(5, pairs.left.size()); ++i) {
    std::cout << "order " << pairs.left[i] << ", offer " << pairs.right[i] << ": product " << orders[pairs.left[i]]
              << '\n';
  }
  const bool right = pairs == join_on_host(orders, offers);
  std::cout << (right ? "The pairs equal the host's.\n" : "The pairs differ from the host's.\n");
  return right ? 0 : 1;
} catch (const scoria::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
