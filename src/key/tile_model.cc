// Order::kTiles. tiles/tree.h gives the stored form.

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "key/check_spec.h"
#include "key/model.h"
#include "learn/demand.h"
#include "tiles/fit.h"
#include "tiles/router.h"
#include "tiles/tree.h"

namespace lakecurve {

bool HasTiles() { return true; }

namespace internal {
namespace {

static_assert(tiles::kMaxColumns == kMaxTileColumns);

class TileModel final : public KeyModel {
 public:
  explicit TileModel(tiles::Tree tree) : tree_(std::move(tree)), router_(tree_) {}

  int key_bits() const override { return router_.key_bits(); }

  absl::Status Compute(Batch rows, Workspace& work, std::span<uint64_t> keys) const override {
    router_.Route(rows, work.block, work.coordinates.words, keys);
    return absl::OkStatus();
  }

  size_t CountOutOfRange(size_t column, const ColumnView& rows) const override {
    return CountOutside(rows, tree_.ranges[column].least, tree_.ranges[column].greatest);
  }

  void Write(ByteWriter& out) const override { tree_.Write(out); }

 private:
  tiles::Tree tree_;
  tiles::Router router_;
};

absl::Status CheckShape(const TileOptions& options) {
  const uint64_t tile_count = uint64_t{options.file_count} * options.row_groups_per_file;
  if (tile_count < 1 || tile_count > tiles::kMaxTiles) {
    return Invalid("the tiles order makes 1 to ", tiles::kMaxTiles, " row groups, not ",
                   options.file_count, " files of ", options.row_groups_per_file);
  }
  if (options.size_tolerance >= 0 && options.size_tolerance <= tiles::kMaxTolerance) {
    return absl::OkStatus();
  }
  return Invalid("the size tolerance must be from 0 to ", tiles::kMaxTolerance, ", not ",
                 options.size_tolerance);
}

// One of the boxes' vectors of columns. `type` is theirs, or kNull if each has its key column's.
absl::Status CheckBounds(const KeySpec& spec, std::span<const Column> bounds, Type type,
                         size_t box_count) {
  if (!bounds.empty() && bounds.size() != spec.columns.size()) {
    return Invalid("the key has ", spec.columns.size(),
                   " columns, but its queries have bounds for ", bounds.size());
  }
  for (size_t c = 0; c < bounds.size(); ++c) {
    const KeyColumn& column = spec.columns[c];
    const Type wanted = type == Type::kNull ? column.type : type;
    if (bounds[c].type() != Type::kNull && !Comparable(bounds[c].type(), wanted)) {
      return InColumn(column, Invalid("the queries' bounds are ", bounds[c].type().ToString(),
                                      ", not ", wanted.ToString()));
    }
    if (bounds[c].size() != box_count) {
      return InColumn(column,
                      Invalid("it has ", bounds[c].size(), " bounds for ", box_count, " boxes"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckQueries(const KeySpec& spec) {
  const auto& [lower, upper, is_null, ends, weights] = spec.tiles.queries;
  const size_t box_count = learn::BoxCount(spec.tiles.queries);
  LAKECURVE_RETURN_IF_ERROR(CheckBounds(spec, lower, Type::kNull, box_count));
  LAKECURVE_RETURN_IF_ERROR(CheckBounds(spec, upper, Type::kNull, box_count));
  LAKECURVE_RETURN_IF_ERROR(CheckBounds(spec, is_null, Type::kBool, box_count));
  if (!ends.empty() && (!std::ranges::is_sorted(ends) || ends.back() != box_count)) {
    return Invalid("the queries' ends must ascend to the number of boxes, ", box_count);
  }
  const size_t query_count = ends.empty() ? box_count : ends.size();
  const auto is_weight = [](double weight) { return weight >= 0 && weight < 1e100; };
  if (weights.empty() ||
      (weights.size() == query_count && std::ranges::all_of(weights, is_weight))) {
    return absl::OkStatus();
  }
  return Invalid("each of the ", query_count,
                 " queries needs a weight that is finite and not negative");
}

ModelOr MakeModel(KeySpec& spec, tiles::Tree tree) {
  spec.tiles = {.file_count = tree.shape.file_count,
                .row_groups_per_file = tree.shape.row_groups_per_file,
                .size_tolerance = tree.shape.size_tolerance};
  return std::make_unique<TileModel>(std::move(tree));
}

}  // namespace

ModelOr FitTileModel(KeySpec& spec, Batch sample, std::pmr::memory_resource* memory) {
  const TileOptions& options = spec.tiles;
  LAKECURVE_RETURN_IF_ERROR(CheckShape(options));
  if (sample[0].size() > tiles::kMaxSampleRows) {
    return Invalid("the tiles order fits at most ", tiles::kMaxSampleRows, " rows, not ",
                   sample[0].size(), "; use FitKey or a Sample");
  }
  LAKECURVE_RETURN_IF_ERROR(CheckQueries(spec));
  const tiles::Shape shape = {options.file_count, options.row_groups_per_file,
                              options.size_tolerance};
  if (learn::BoxCount(options.queries) > 0 && sample[0].size() > 0) {
    return MakeModel(spec, tiles::Train(sample, shape, options.queries, memory));
  }
  std::vector<double> weights(spec.columns.size());
  std::ranges::transform(spec.columns, weights.begin(), &KeyColumn::weight);
  return MakeModel(spec, tiles::Fit(sample, shape, weights, memory));
}

ModelOr ReadTileModel(KeySpec& spec, ByteReader& in) {
  std::vector<Type> types(spec.columns.size());
  std::ranges::transform(spec.columns, types.begin(), &KeyColumn::type);
  tiles::Tree tree = tiles::Tree::Read(types, in);
  LAKECURVE_RETURN_IF_ERROR(in.status());
  return MakeModel(spec, std::move(tree));
}

}  // namespace internal
}  // namespace lakecurve
