// Scale::kRank. A bucket's coordinate is its mid-rank: the share of the sample below it plus half
// its own. So every column fills its axis evenly, and even one with three values reaches the high
// bits, which are those that pick a file.

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/numeric/int128.h"
#include "base/status.h"
#include "curve/pattern.h"
#include "key/axis.h"
#include "rank/boundary_search.h"
#include "rank/histogram.h"

namespace lakecurve::internal {
namespace {

// The coordinates of null, of the values below every bucket, and of each bucket. Integer arithmetic
// makes them the same everywhere.
std::vector<uint32_t> MidRanks(AxisShape shape, const Histogram& histogram) {
  if (histogram.counts.empty()) return {0, static_cast<uint32_t>(shape.Coordinate(kSignBit))};
  uint64_t below = histogram.null_count;
  const uint64_t total = std::accumulate(histogram.counts.begin(), histogram.counts.end(), below);
  const auto middle = [&](uint64_t first, uint64_t count) {
    if (!shape.pattern.empty()) return PatternPlace(first, count, total);
    return static_cast<uint64_t>((absl::uint128{2 * first + count} << 63) / total);
  };
  std::vector<uint32_t> coordinates = {static_cast<uint32_t>(shape.Place(middle(0, below)))};
  for (const uint32_t count : histogram.counts) {
    coordinates.push_back(shape.Coordinate(middle(below, count)));
    below += count;
  }
  const uint32_t first = coordinates[1];
  coordinates.insert(coordinates.begin() + 1, first);
  return coordinates;
}

std::vector<uint32_t> Labels(AxisShape shape, const Histogram& histogram) {
  std::vector<uint32_t> labels = MidRanks(shape, histogram);
  if (shape.pattern.empty()) return labels;
  for (uint32_t& label : labels) label = PatternTerm(shape.pattern, shape.column, label);
  return labels;
}

class RankAxis final : public Axis {
 public:
  RankAxis(AxisShape shape, Histogram histogram)
      : histogram_(std::move(histogram)),
        search_(shape.type, histogram_.lows, Labels(shape, histogram_)) {}

  absl::Status Map(const Block& block, uint32_t* coordinates) const override {
    search_.Index(block, coordinates);
    return absl::OkStatus();
  }

  absl::Status Map(const Block& block, uint64_t* coordinates) const override {
    uint32_t narrow[kBlockRows];
    LAKECURVE_RETURN_IF_ERROR(Map(block, narrow));
    std::copy_n(narrow, block.size(), coordinates);
    return absl::OkStatus();
  }

  size_t CountOutOfRange(const ColumnView& rows) const override {
    return histogram_.CountOutside(rows);
  }

  void Write(ByteWriter& out) const override { histogram_.Write(out); }

 private:
  Histogram histogram_;
  BoundarySearch search_;
};

}  // namespace

AxisOr FitRankAxis(AxisShape shape, const ColumnView& sample, uint32_t max_boundaries,
                   std::pmr::memory_resource* memory) {
  return std::make_unique<RankAxis>(shape, Histogram::Fit(sample, max_boundaries + 1, memory));
}

AxisOr ReadRankAxis(AxisShape shape, ByteReader& in) {
  Histogram histogram = Histogram::Read(shape.type, in);
  LAKECURVE_RETURN_IF_ERROR(in.status());
  return std::make_unique<RankAxis>(shape, std::move(histogram));
}

}  // namespace lakecurve::internal
