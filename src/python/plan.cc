#include "lakecurve/plan/plan.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "advise/depth.h"
#include "base/status.h"
#include "lakecurve/prune/filter.h"
#include "lakecurve/prune/statistics.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/string_view.h"
#include "nanobind/stl/vector.h"
#include "prune/shorten.h"
#include "python/batch.h"
#include "python/bindings.h"

namespace lakecurve::python {
namespace {

using nb::literals::operator""_a;

// `mins` and `maxes` are record batches with the same columns. Without counts, all are unknown.
Statistics StatisticsOf(nb::handle mins, nb::handle maxes, std::vector<int64_t> row_counts) {
  const BorrowedBatch low(mins);
  const BorrowedBatch high(maxes);
  if (low.fields().size() != high.fields().size()) {
    Raise(internal::Invalid("mins and maxes have different columns"));
  }
  if (row_counts.empty()) row_counts.assign(low.row_count(), kUnknownCount);
  Statistics statistics(std::move(row_counts));
  for (size_t i = 0; i < low.fields().size(); ++i) {
    Check(
        statistics.AddColumn(low.fields()[i], {.min = low.columns()[i], .max = high.columns()[i]}));
  }
  return statistics;
}

void InitFile(DataFile* self, std::string partition, int64_t size_bytes,
              std::optional<int64_t> row_count, int64_t deleted_row_count, std::string run,
              std::string clustering) {
  new (self) DataFile{.size_bytes = size_bytes,
                      .row_count = row_count.value_or(kUnknownCount),
                      .deleted_row_count = deleted_row_count,
                      .partition = std::move(partition),
                      .run = std::move(run),
                      .clustering = std::move(clustering)};
}

Plan MakePlan(std::vector<DataFile> files, const std::string& clustering, nb::handle mins,
              nb::handle maxes, std::optional<int64_t> target_file_bytes,
              std::optional<int64_t> max_group_bytes, std::optional<int64_t> budget_bytes,
              bool full, bool purge) {
  PlanOptions options{.clustering = clustering, .purge = purge};
  if (full) options.mode = PlanMode::kFull;
  if (clustering.empty()) options.mode = PlanMode::kBinPack;
  options.target_file_bytes = target_file_bytes.value_or(options.target_file_bytes);
  options.max_group_bytes = max_group_bytes.value_or(options.max_group_bytes);
  options.budget_bytes = budget_bytes.value_or(options.budget_bytes);

  TableFiles table{.files = std::move(files)};
  if (!mins.is_none()) {
    std::vector<int64_t> row_counts;
    row_counts.reserve(table.files.size());
    for (const DataFile& file : table.files) row_counts.push_back(file.row_count);
    table.key_statistics = StatisticsOf(mins, maxes, std::move(row_counts));
  }
  return Call([&] { return PlanRewrites(table, options); });
}

std::vector<bool> FilterPartitions(std::string_view where, const Sql& sql, nb::handle partitions) {
  const Predicate predicate = Check(Predicate::Parse(where, sql.dialect));
  const BorrowedBatch values(partitions);
  const std::vector<uint8_t> matches = Call([&] {
    return MatchPartitions(predicate, values.fields(), values.columns(),
                           {.time_zone = sql.time_zone});
  });
  return {matches.begin(), matches.end()};
}

std::vector<double> MeanDepths(nb::handle mins, nb::handle maxes, std::vector<size_t> partitions) {
  const internal::Containers files{StatisticsOf(mins, maxes, {}), std::move(partitions)};
  if (files.partitions.size() != files.statistics.container_count()) {
    Raise(internal::Invalid("each file needs a partition"));
  }
  return WithoutGil([&] { return internal::MeanDepths(files); });
}

nb::tuple ShortenBounds(const nb::bytes& low, const nb::bytes& high, size_t length, bool text) {
  const Type type = text ? Type::kString : Type::kBinary;
  const std::optional<std::string> upper = internal::ShortenMax(type, ViewOf(high), length);
  return nb::make_tuple(ToBytes(internal::ShortenMin(type, ViewOf(low), length)),
                        upper ? nb::object(ToBytes(*upper)) : nb::none());
}

}  // namespace

void BindPlan(nb::module_& module) {
  nb::class_<DataFile>(module, "PlanFile")
      .def("__init__", InitFile, nb::kw_only(), "partition"_a, "size_bytes"_a, "row_count"_a.none(),
           "deleted_row_count"_a = 0, "run"_a = "", "clustering"_a = "");
  nb::class_<RewriteGroup>(module, "RewriteGroup")
      .def_ro("files", &RewriteGroup::files)
      .def_ro("size_bytes", &RewriteGroup::size_bytes)
      .def_ro("live_row_count", &RewriteGroup::live_row_count)
      .def_ro("file_count", &RewriteGroup::file_count);
  nb::class_<Plan>(module, "Plan")
      .def_ro("groups", &Plan::groups)
      .def_ro("deferred_bytes", &Plan::deferred_bytes);
  module.def("plan", MakePlan, "files"_a, nb::kw_only(), "clustering"_a = "", "mins"_a = nb::none(),
             "maxes"_a = nb::none(), "target_file_bytes"_a = nb::none(),
             "max_group_bytes"_a = nb::none(), "budget_bytes"_a = nb::none(), "full"_a = false,
             "purge"_a = false);
  module.def("clustering_id", [](const KeySpec& spec, const std::vector<int64_t>& field_ids) {
    return Check(ClusteringId(spec, field_ids));
  });
  module.def("filter_partitions", FilterPartitions, "where"_a, "sql"_a, "partitions"_a);
  module.def("mean_depths", MeanDepths, "mins"_a, "maxes"_a, "partitions"_a);
  module.def("shorten_bounds", ShortenBounds, "low"_a, "high"_a, "length"_a, nb::kw_only(),
             "text"_a);
}

}  // namespace lakecurve::python
