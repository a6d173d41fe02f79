#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "key/geo.h"
#include "lakecurve/advise/advise.h"
#include "lakecurve/parquet/table.h"
#include "lakecurve/rank/sample.h"
#include "lakecurve/simulate/compare.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/string_view.h"
#include "nanobind/stl/vector.h"
#include "parquet/input/read.h"
#include "python/batch.h"
#include "python/bindings.h"
#include "python/source.h"
#include "simulate/train_tiles.h"

namespace lakecurve::python {
namespace {

using nb::literals::operator""_a;

// Rows of a Source to simulate on. Files opened hardly changes with more.
constexpr size_t kMaxSimulatedRows = size_t{1} << 22;

// In this file, `data` is a Source or a parquet::Input.

std::vector<Field> FieldsOf(nb::handle data) {
  if (nb::isinstance<Source>(data)) {
    return Check(ArrowFields(ExportedSchema(nb::cast<const Source&>(data).schema).get()));
  }
  const auto& input = nb::cast<const parquet::Input&>(data);
  return Call([&] { return parquet::ReadFields(input); });
}

template <typename T>
void AddOnce(const T& item, std::vector<T>& items) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

Table SampleSource(const Source& source, const std::vector<std::string>& wanted, uint64_t seed) {
  std::vector<Field> fields;
  std::vector<std::string> top_level;
  for (const Field& field : Check(ArrowFields(ExportedSchema(source.schema).get(), wanted))) {
    AddOnce(field, fields);
    AddOnce(Check(SplitColumnName(field.name)).front(), top_level);
  }
  Table table = Table::Empty(fields);
  const std::vector<std::string> names = NamesOf(fields);
  Sample sample({.max_rows = kMaxSimulatedRows, .seed = seed});
  for (size_t part = 0; part < source.part_count; ++part) {
    for (const nb::handle batch : nb::iter(source.read(part, top_level))) {
      const BorrowedBatch rows(batch, names);
      Call([&] { return sample.Add(rows.columns(), sample.rows_seen()); });
    }
  }
  if (sample.rows_seen() > 0) table.columns = WithoutGil([&] { return sample.Rows().columns; });
  table.total_rows = sample.rows_seen();
  table.total_bytes = source.size_bytes;
  return table;
}

Table Load(nb::handle data, const std::vector<std::string>& names, uint64_t seed) {
  if (nb::isinstance<Source>(data)) return SampleSource(nb::cast<const Source&>(data), names, seed);
  const auto& input = nb::cast<const parquet::Input&>(data);
  Callbacks callbacks;
  parquet::ReadOptions options{.seed = seed};
  options.resources.progress = [&](const parquet::Progress&) { return callbacks.CheckSignals(); };
  return callbacks.Call([&] { return parquet::ReadTable(input, names, options); });
}

Workload WorkloadOf(nb::handle data, const nb::bytes& queries, const Sql& sql,
                    const std::string& table_name, const std::vector<std::string>& other_columns) {
  const std::vector<Field> fields = FieldsOf(data);
  const std::string_view text = ViewOf(queries);
  const BindOptions options{
      .table = table_name, .other_columns = other_columns, .time_zone = sql.time_zone};
  return Call([&] { return ParseWorkload(text, fields, options, sql.dialect); });
}

StepCallback Interruptible(Callbacks& callbacks) {
  return [&](std::string_view, size_t, size_t) { return callbacks.CheckSignals(); };
}

KeySpec Train(nb::handle data, KeySpec spec, const Workload& workload) {
  const std::vector<Field> fields = FieldsOf(data);
  Call([&] { return internal::TrainTiles(workload.filters, fields, spec); });
  return spec;
}

CompareReport CompareOrders(nb::handle data, KeySpec spec, const CutOptions& cuts,
                            const std::vector<std::string>& orders, const Workload* workload,
                            size_t stats_length, uint64_t seed) {
  Callbacks callbacks;
  CompareOptions options{.cuts = cuts,
                         .stats_length = stats_length,
                         .seed = seed,
                         .progress = Interruptible(callbacks)};
  for (const std::string& order : orders) options.orders.push_back(Check(ParseOrder(order)));
  internal::ExpandGeoStruct(FieldsOf(data), spec);
  std::vector<std::string> names = NamesOf(spec.columns);
  if (workload != nullptr) {
    options.workloads.push_back(*workload);
    for (const std::string& name : FilteredColumns(*workload)) names.push_back(name);
  }
  const Table table = Load(data, names, seed);
  return callbacks.Call([&] { return Compare(table, spec, options); });
}

Advice AdviseKeys(nb::handle data, const Workload& workload, const CutOptions& cuts,
                  size_t max_columns, bool consider_tiles, size_t stats_length, uint64_t seed,
                  std::optional<std::string_view> order) {
  // With no columns to read, Advise says what is wrong with the workload.
  const std::vector<std::string> names = FilteredColumns(workload);
  const Table table = names.empty() ? Table() : Load(data, names, seed);
  Callbacks callbacks;
  const AdviseOptions options{
      .cuts = cuts,
      .max_columns = max_columns,
      .consider_tiles = consider_tiles,
      .stats_length = stats_length,
      .seed = seed,
      .progress = Interruptible(callbacks),
      .order = order ? std::optional(Check(ParseOrder(*order))) : std::nullopt};
  return callbacks.Call([&] { return Advise(table, workload, options); });
}

void InitCutOptions(CutOptions* self, std::optional<uint32_t> files,
                    std::optional<uint64_t> file_bytes, std::optional<double> size_tolerance,
                    std::optional<uint64_t> row_group_rows) {
  new (self) CutOptions{.file_count = files.value_or(0),
                        .file_bytes = file_bytes.value_or(0),
                        .size_tolerance = size_tolerance,
                        .row_group_rows = row_group_rows.value_or(0)};
}

void BindReports(nb::module_& module) {
  nb::class_<Cost>(module, "Cost")
      .def_ro("files", &Cost::files)
      .def_ro("row_groups", &Cost::row_groups)
      .def_ro("rows", &Cost::rows);
  nb::class_<LayoutReport>(module, "LayoutReport")
      .def_ro("name", &LayoutReport::name)
      .def_prop_ro(
          "file_count",
          [](const LayoutReport& layout) { return layout.statistics.files.container_count(); })
      .def_ro("costs", &LayoutReport::costs)
      .def_ro("mean", &LayoutReport::mean);
  nb::class_<CompareReport>(module, "CompareReport")
      .def_ro("workloads", &CompareReport::workloads)
      .def_ro("layouts", &CompareReport::layouts)
      .def_ro("warnings", &CompareReport::warnings);
  nb::class_<Forecast>(module, "Forecast")
      .def_ro("file_count", &Forecast::file_count)
      .def_ro("cost", &Forecast::cost);
  nb::class_<Advice>(module, "Advice")
      .def_ro("spec", &Advice::spec)
      .def_ro("before", &Advice::before)
      .def_ro("after", &Advice::after)
      .def_ro("worth_rewriting", &Advice::worth_rewriting)
      .def_ro("break_even_queries", &Advice::break_even_queries)
      .def_ro("log_too_short", &Advice::log_too_short)
      .def_ro("notes", &Advice::notes);
}

}  // namespace

void BindSimulate(nb::module_& module) {
  const nb::object unset = nb::none();
  nb::class_<CutOptions>(module, "CutOptions")
      .def("__init__", InitCutOptions, nb::kw_only(), "files"_a = unset, "file_bytes"_a = unset,
           "size_tolerance"_a = unset, "row_group_rows"_a = unset);
  nb::class_<Workload>(module, "Workload")
      .def_static("parse", WorkloadOf, "data"_a, "queries"_a, "sql"_a, "table_name"_a,
                  "other_columns"_a)
      .def_ro("warnings", &Workload::warnings);
  BindReports(module);
  module.def("train_tiles", Train);
  module.def("compare", CompareOrders, "data"_a, "spec"_a, "cuts"_a, "orders"_a,
             "workload"_a.none(), "stats_length"_a, "seed"_a);
  module.def("advise", AdviseKeys, "data"_a, "workload"_a, "cuts"_a, nb::kw_only(),
             "max_columns"_a = AdviseOptions().max_columns, "consider_tiles"_a = false,
             "stats_length"_a = 0, "seed"_a = 0, "order"_a = unset);
}

}  // namespace lakecurve::python
