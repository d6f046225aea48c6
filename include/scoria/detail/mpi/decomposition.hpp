// How a transform's array is shared out among the ranks, stage by stage.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <scoria/mpi/box.hpp>

namespace scoria::detail::mpi {

using Lengths = std::vector<std::size_t>;

/// A distribution in which every rank holds the whole of some axes, and transforms along them.
struct FftStage {
  /// Into how many parts each axis is cut. Ranks take the parts in row-major order.
  Lengths parts;
  std::vector<int> axes;

  /// Parts differ by at most one in length, and the longer come first.
  [[nodiscard]] Box box(const Lengths& shape, std::size_t rank) const {
    Box part{shape, shape};
    for (std::size_t axis = shape.size(); axis-- != 0; rank /= parts[axis]) {
      const std::size_t index = rank % parts[axis];
      const std::size_t least = shape[axis] / parts[axis];
      const std::size_t longer = shape[axis] % parts[axis];
      part.first[axis] = index * least + (std::min)(index, longer);
      part.shape[axis] = least + (index < longer ? 1 : 0);
    }
    return part;
  }
};

/// From the signal to the spectrum, with an exchange between one stage and the next. In 3-D the ranks form a grid with
/// as many rows as the first two axes can feed: one column gives slabs, and more give pencils.
[[nodiscard]] inline std::vector<FftStage> fft_stages(const Lengths& shape, std::size_t ranks) {
  std::vector<FftStage> by_axis{{{ranks, 1}, {1}}, {{1, ranks}, {0}}};
  if (shape.size() == 3) {
    std::size_t rows = (std::min)({ranks, shape[0], shape[1]});
    while (ranks % rows != 0) --rows;
    const std::size_t columns = ranks / rows;
    by_axis = {{{rows, columns, 1}, {2}}, {{rows, 1, columns}, {1}}, {{1, rows, columns}, {0}}};
  }
  std::vector<FftStage> stages;
  for (const FftStage& stage : by_axis) {
    if (stages.empty() || stages.back().parts != stage.parts) {
      stages.push_back(stage);
    } else {
      stages.back().axes.insert(stages.back().axes.begin(), stage.axes.front());
    }
  }
  return stages;
}

[[nodiscard]] inline Box intersection(const Box& a, const Box& b) {
  Box both = a;
  for (std::size_t axis = 0; axis < a.shape.size(); ++axis) {
    both.first[axis] = (std::max)(a.first[axis], b.first[axis]);
    const std::size_t end = (std::min)(a.first[axis] + a.shape[axis], b.first[axis] + b.shape[axis]);
    both.shape[axis] = end - (std::min)(end, both.first[axis]);
  }
  return both;
}

}  // namespace scoria::detail::mpi
