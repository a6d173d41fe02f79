#include "advise/candidates.h"

#include <algorithm>
#include <string>

#include "base/equal_parts.h"
#include "base/status.h"
#include "column/ordinal.h"
#include "column/value.h"
#include "key/specs.h"
#include "learn/space.h"

namespace lakecurve::internal {
namespace {

// Each takes room in the sample from the rows.
constexpr size_t kMaxOtherColumns = 10;

}  // namespace

absl::StatusOr<Table> ReadToAdvise(const TableReader& reader, const Workload& log) {
  std::vector<std::string> names = FilteredColumns(log);
  if (names.empty()) return Table();
  LAKECURVE_ASSIGN_OR_RETURN(std::vector<Field> others, reader.Fields());
  // A string may be of any length.
  std::erase_if(others, [&](const Field& field) {
    return !HasOrdinals(field.type) || field.type == Type::kNull ||
           std::ranges::count(names, field.name) > 0;
  });
  const size_t count = std::min(others.size(), kMaxOtherColumns);
  for (size_t i = 0; i < count; ++i)
    names.push_back(others[EqualEnd(others.size(), count, i)].name);
  return reader.Read(names);
}

absl::StatusOr<ColumnChoice> ChooseColumns(const Table& table, const Workload& log) {
  ColumnChoice choice;
  std::vector<size_t>& columns = choice.columns;
  for (const std::string& name : FilteredColumns(log)) {
    LAKECURVE_ASSIGN_OR_RETURN(columns.emplace_back(), FindColumn(table.fields, name));
  }
  choice.filtered_count = std::min(columns.size(), learn::kMaxColumns);
  for (size_t c = 0; c < table.fields.size() && columns.size() < learn::kMaxColumns; ++c) {
    if (std::ranges::count(columns, c) == 0) columns.push_back(c);
  }
  columns.resize(std::min(columns.size(), learn::kMaxColumns));
  return choice;
}

void DropIdleText(KeySpec& spec) {
  const QueryBoxes& queries = spec.tiles.queries;
  const auto is_all_null = [](const Column& column) {
    return std::ranges::none_of(ValuesOf(column.view()), &Value::valid);
  };
  for (size_t c = queries.lower.size(); c-- > 0 && spec.columns.size() > 1;) {
    if (queries.lower[c].type().is_variable_width() && is_all_null(queries.lower[c]) &&
        is_all_null(queries.upper[c]) && is_all_null(queries.is_null[c])) {
      DropColumn(c, spec);
    }
  }
}

}  // namespace lakecurve::internal
