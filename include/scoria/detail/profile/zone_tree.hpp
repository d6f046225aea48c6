#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/profile/report.hpp>

namespace scoria::detail {

/// Every place in which a name has been recorded, with the times of its runs.
class ZoneTree {
 public:
  static constexpr std::uint32_t root = 0;
  /// Past this many places, new names go together as "(other)", so that a frame's number in a name takes no more
  /// memory.
  static constexpr std::size_t most_places = 4096;

  explicit ZoneTree(std::uint32_t median_of) : nodes_(1), median_of_(median_of) {}

  [[nodiscard]] std::uint32_t place(std::uint32_t parent, std::string_view name) {
    if (const auto known = nodes_[parent].by_name.find(name); known != nodes_[parent].by_name.end())
      return known->second;
    if (nodes_.size() > most_places && name != "(other)") return place(parent, "(other)");
    const auto child = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({}).name = name;
    nodes_[parent].children.push_back(child);
    nodes_[parent].by_name.emplace(name, child);
    return child;
  }

  [[nodiscard]] const std::string& name(std::uint32_t place) const noexcept { return nodes_[place].name; }

  void add_run(std::uint32_t place, std::uint64_t nanoseconds, std::uint64_t bytes, bool touches_all) {
    Runs& runs = nodes_[place].runs;
    if (runs.latest.size() < median_of_) runs.latest.push_back(0);
    runs.latest[runs.count++ % median_of_] = nanoseconds;
    runs.nanoseconds += nanoseconds;
    runs.bytes += bytes;
    runs.touches_all &= touches_all;
  }

  /// The places stay: recorded lists refer to them.
  void forget_runs() noexcept {
    for (Node& node : nodes_) node.runs = {};
  }

  [[nodiscard]] ProfileReport report() const {
    std::uint64_t whole = 0;
    for (const std::uint32_t outermost : nodes_[root].children) whole += nodes_[outermost].runs.nanoseconds;
    ProfileReport report;
    add_children(report, root, "", 0, static_cast<double>(whole));
    return report;
  }

 private:
  struct Runs {
    std::uint64_t count = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t bytes = 0;
    bool touches_all = true;
    std::vector<std::uint64_t> latest;
  };

  struct Node {
    std::string name;
    Vector<std::uint32_t> children;
    std::map<std::string, std::uint32_t, std::less<>> by_name;
    Runs runs;
  };

  static double median(std::vector<std::uint64_t> times) {
    std::sort(times.begin(), times.end());
    return static_cast<double>(times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  }

  void add_children(ProfileReport& report, std::uint32_t parent, const std::string& prefix, std::uint32_t depth,
                    double whole) const {
    for (const std::uint32_t child : nodes_[parent].children) {
      const Node& node = nodes_[child];
      const std::string path = prefix + node.name;
      const auto total = static_cast<double>(node.runs.nanoseconds);
      if (node.runs.count != 0) {
        report.zones.push_back({node.name, path, depth, node.runs.count, total, median(node.runs.latest),
                                whole > 0 ? total / whole : 0, node.runs.bytes, node.runs.touches_all});
      }
      add_children(report, child, path + '/', depth + 1, whole);
    }
  }

  Vector<Node> nodes_;
  std::uint32_t median_of_;
};

}  // namespace scoria::detail
