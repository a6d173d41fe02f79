#include "parquet/partition_key.h"

#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "column/value.h"
#include "key/specs.h"
#include "learn/boxes.h"

namespace lakecurve::internal {

absl::StatusOr<PartitionKey> PartitionKey::TakeFrom(const InputColumns& columns, KeySpec& spec,
                                                    std::vector<std::string>& warnings) {
  PartitionKey taken;
  const bool is_trained = spec.order == Order::kTiles && learn::BoxCount(spec.tiles.queries) > 0;
  if (is_trained) {
    LAKECURVE_RETURN_IF_ERROR(learn::CheckShape(spec.tiles.queries, spec.columns.size()));
    taken.spec_ = spec;
  }
  for (size_t i = spec.columns.size(); i-- > 0;) {
    const std::string name = spec.columns[i].name;
    const absl::StatusOr<InputColumn> column = columns.Find(name);
    if (!column.ok() || column->partition_values == nullptr) continue;
    if (spec.columns.size() == 1) {
      return Invalid(name,
                     " is a partition column, and each partition is clustered inside itself; ",
                     "choose columns that are in the files");
    }
    if (is_trained) {
      taken.columns_.emplace_back(i, column->partition_values);
    } else {
      warnings.push_back(Cat(name, " is a partition column, so it is left out of the key"));
    }
    DropColumn(i, spec);
  }
  return taken;
}

std::optional<QueryBoxes> PartitionKey::QueriesOf(size_t partition) const {
  if (columns_.empty()) return std::nullopt;
  const QueryBoxes& all = spec_.tiles.queries;
  const auto reads = [&](size_t box) {
    return std::ranges::all_of(columns_, [&](const auto& column) {
      return learn::Side::Of(all, column.first, box)
          .Admits(ValueAt(column.second->view(), partition));
    });
  };
  KeySpec own{spec_.columns};
  QueryBoxes& queries = own.tiles.queries;
  std::vector<uint32_t> boxes;
  learn::ForEachQuery(all, [&](size_t first_box, size_t end_box, double weight) {
    for (size_t box = first_box; box < end_box; ++box) {
      if (reads(box)) boxes.push_back(box);
    }
    queries.ends.push_back(boxes.size());
    queries.weights.push_back(weight);
  });
  for (const auto bounds : {&QueryBoxes::lower, &QueryBoxes::upper, &QueryBoxes::is_null}) {
    for (const Column& column : all.*bounds)
      (queries.*bounds).push_back(Column::CopyOf(column.view().Select(boxes)));
  }
  for (const auto& [column, values] : columns_) DropColumn(column, own);  // The last is first.
  return std::move(queries);
}

}  // namespace lakecurve::internal
