#include "parquet/footer/geo_metadata.h"

#include <algorithm>
#include <vector>

#include "base/status.h"
#include "parquet/footer/json.h"
#include "parquet/schema.h"

namespace lakecurve::internal {
namespace {

// Each version of PROJ spells a coordinate system in its own way, but gives it the same id.
// GeoParquet puts the longitude first in any system, so EPSG:4326 is its default.
Json CrsMeaning(const Json& crs) {
  if (!crs.is_object() || !crs.contains("id")) return crs;
  const Json& code = crs["id"].at("code");
  const std::string id = Cat(crs["id"].value("authority", ""), ":",
                             code.is_string() ? code.get<std::string>() : code.dump());
  return id == "EPSG:4326" ? "OGC:CRS84" : id;
}

// What says how to read a column's values, with the defaults filled in.
Json Meaning(const Json& column) {
  return {{"encoding", column.value("encoding", Json())},
          {"crs", CrsMeaning(column.value("crs", Json("OGC:CRS84")))},
          {"edges", column.value("edges", Json("planar"))},
          {"epoch", column.value("epoch", Json())}};
}

// Removes from `column` what `other` does not say too, but for its meaning.
void KeepShared(const Json& other, Json& column) {
  const Json meaning = Meaning(column);
  for (auto member = column.begin(); member != column.end();) {
    const bool stays =
        meaning.contains(member.key()) || other.value(member.key(), Json()) == *member;
    member = stays ? std::next(member) : column.erase(member);
  }
}

}  // namespace

bool IsGeoMetadata(std::string_view text) { return ParseJsonObject(text).contains("columns"); }

absl::StatusOr<std::string> MergeGeoMetadata(std::span<const FileKind> kinds) {
  std::vector<Json> described;  // The columns of each kind.
  for (const FileKind& kind : kinds) {
    const std::string* text = kind.Find(kGeoKey);
    described.push_back(text != nullptr ? ParseJsonObject(*text).at("columns") : Json::object());
  }
  const std::string& first = *std::ranges::find_if(kinds, [](const FileKind& kind) {
                                return kind.Find(kGeoKey);
                              })->Find(kGeoKey);
  Json merged = ParseJsonObject(first);
  for (size_t i = 0; i < kinds.size(); ++i) {
    for (const auto& [name, column] : described[i].items()) {
      const Json& known = merged["columns"].emplace(name, column).first.value();
      if (Meaning(known) == Meaning(column)) continue;
      const auto earlier = std::ranges::find_if(
          described, [&wanted = name](const Json& columns) { return columns.contains(wanted); });
      return Invalid(kinds[earlier - described.begin()].path, " and ", kinds[i].path,
                     " differ in the encoding or coordinate system of column ", name);
    }
  }
  for (const auto& [name, column] : merged["columns"].items()) {
    for (size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i].schema->group_node()->FieldIndex(name) < 0) continue;
      KeepShared(described[i].value(name, Json::object()), column);
    }
    column.erase("bbox");
    // The list must be exact, or empty for unknown.
    if (column["geometry_types"].size() != 1) column["geometry_types"] = Json::array();
  }
  return Respell(merged, first);
}

std::string GeoArrowMeaning(std::string_view metadata) {
  const Json json = ParseJsonObject(metadata);
  return Meaning(json.is_null() ? Json::object() : json).dump();
}

}  // namespace lakecurve::internal
