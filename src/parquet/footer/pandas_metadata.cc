#include "parquet/footer/pandas_metadata.h"

#include <algorithm>
#include <functional>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "base/status.h"
#include "parquet/footer/json.h"
#include "parquet/run/errors.h"
#include "parquet/schema.h"

namespace lakecurve::internal {
namespace {

constexpr char kIndex[] = "index_columns";

bool HasRange(const Json& index) { return index.size() == 1 && index[0].is_object(); }

template <typename Edit>
void EditKey(FileKind& kind, Edit edit) {
  std::string& text =
      std::ranges::find(kind.keys, kPandasKey, &FooterKeys::value_type::first)->second;
  Json json = ParseJsonObject(text);
  edit(json);
  text = Spell(json);
}

Json FieldName(const Json& column) { return column.value("field_name", column.at("name")); }

// Such as Int64, which holds a null without turning to a float.
bool IsMasked(const Json& column) {
  const std::string type = column.value("numpy_type", "");
  return type == "boolean" || (!type.empty() && absl::ascii_isupper(type[0]));
}

void AddColumns(const Json& columns, Json& merged) {
  for (const Json& column : columns) {
    const auto known = std::find_if(merged.begin(), merged.end(), [&](const Json& each) {
      return FieldName(each) == FieldName(column);
    });
    if (known == merged.end()) {
      merged.push_back(column);
    } else if (IsMasked(column) && !IsMasked(*known)) {
      *known = column;
    }
  }
}

// pyarrow goes by the Arrow schema, but fastparquet by these.
void DescribeCategories(const CategoryColumn& found, Json& column) {
  const Categories& categories = found.categories;
  const size_t count = categories.is_known() ? categories.values().size() : INT32_MAX - 1;
  column["metadata"]["num_categories"] = count;
  column["metadata"]["ordered"] = found.is_ordered && categories.has_one_order();
  column["numpy_type"] = count < INT8_MAX ? "int8" : count < INT16_MAX ? "int16" : "int32";
}

absl::StatusOr<RangeLevel> ParseRange(const Json& index, size_t position, const FileKind& kind) {
  const Json& level = index[position];
  RangeLevel range{.start = level.at("start"), .step = level.at("step"), .position = position};
  if (range.step == 0) return Invalid("its step is 0");
  const absl::int128 span = absl::int128{level.at("stop").get<int64_t>()} - range.start;
  const absl::int128 size = (span + range.step - (range.step > 0 ? 1 : -1)) / range.step;
  range.size = static_cast<uint64_t>(std::max<absl::int128>(size, 0));
  const Json& name = level.at("name");
  if (name.is_string()) range.column = name;
  for (size_t number = position;
       range.column.empty() || kind.schema->group_node()->FieldIndex(range.column) >= 0; ++number) {
    range.column = Cat("__index_level_", number, "__");
  }
  range.is_default = index.size() == 1 && name.is_null() && range.start == 0 && range.step == 1;
  return range;
}

}  // namespace

absl::StatusOr<std::vector<RangeLevel>> RangeLevelsOf(const FileKind& kind) {
  std::vector<RangeLevel> ranges;
  const std::string* text = kind.Find(kPandasKey);
  if (text == nullptr || text->find(R"("range")") == std::string::npos) return ranges;
  const absl::Status status = Catching([&]() -> absl::Status {
    const Json index = ParseJsonObject(*text).at(kIndex);
    for (size_t i = 0; i < index.size(); ++i) {
      if (!index[i].is_object()) continue;
      LAKECURVE_ASSIGN_OR_RETURN(ranges.emplace_back(), ParseRange(index, i, kind));
      if (ranges.back().size != ranges[0].size) return Invalid("its levels differ in length");
    }
    return absl::OkStatus();
  });
  LAKECURVE_RETURN_IF_ERROR(WithContext(Cat(kind.path, ": cannot read its pandas index"), status));
  return ranges;
}

void StoreRangeLevel(const RangeLevel& range, FileKind& kind) {
  EditKey(kind, [&](Json& json) {
    Json& level = json[kIndex][range.position];
    json["columns"].push_back({{"name", level["name"]},
                               {"field_name", range.column},
                               {"pandas_type", "int64"},
                               {"numpy_type", "int64"},
                               {"metadata", nullptr}});
    level = range.column;
  });
}

void DropRangeLevels(FileKind& kind) {
  EditKey(kind, [](Json& json) {
    std::erase_if(json[kIndex].get_ref<Json::array_t&>(), std::mem_fn(&Json::is_object));
  });
}

bool IsPandasMetadata(const std::string& text) {
  const Json json = ParseJsonObject(text);
  return json.contains(kIndex) && json.contains("columns");
}

absl::StatusOr<std::string> MergePandasMetadata(std::span<const FileKind> kinds,
                                                const ::parquet::SchemaDescriptor& schema,
                                                const CategoryColumns& categories) {
  const std::string* first = nullptr;
  const FileKind* indexed = nullptr;
  Json merged;
  for (const FileKind& kind : kinds) {
    const std::string* text = kind.Find(kPandasKey);
    if (text == nullptr) continue;
    const Json json = ParseJsonObject(*text);
    if (first == nullptr) {
      first = text;
      merged = json;
    } else if (json["columns"] != merged["columns"]) {
      AddColumns(json["columns"], merged["columns"]);
    }
    if (json.value("attributes", Json()) != merged.value("attributes", Json())) {
      merged.erase("attributes");
    }
    if (json[kIndex].empty() || HasRange(json[kIndex])) continue;
    if (indexed != nullptr && json[kIndex] != merged[kIndex]) {
      return Invalid("the pandas index is ", merged[kIndex].dump(), " in ", indexed->path, " but ",
                     json[kIndex].dump(), " in ", kind.path);
    }
    indexed = &kind;
    merged[kIndex] = json[kIndex];
  }
  for (Json& column : merged["columns"]) {
    if (column.value("pandas_type", "") != "categorical" || !FieldName(column).is_string()) {
      continue;
    }
    const auto found = categories.find(schema.ColumnIndex(FieldName(column).get<std::string>()));
    if (found != categories.end()) DescribeCategories(found->second, column);
  }
  return Respell(merged, *first);
}

}  // namespace lakecurve::internal
