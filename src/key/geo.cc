#include "key/geo.h"

#include <cassert>
#include <initializer_list>
#include <utility>
#include <vector>

#include "base/status.h"
#include "lakecurve/key/key.h"

namespace lakecurve {
namespace {

// The named members of the struct `parent`, or nothing if any is missing.
std::vector<KeyColumn> FindMembers(std::span<const Field> fields, const std::string& parent,
                                   std::initializer_list<const char*> members) {
  std::vector<KeyColumn> columns;
  for (const char* member : members) {
    const absl::StatusOr<size_t> found = FindColumn(fields, internal::Cat(parent, ".", member));
    if (!found.ok()) return {};
    columns.push_back({.name = fields[*found].name});
  }
  return columns;
}

}  // namespace

void internal::ExpandGeoStruct(std::span<const Field> fields, KeySpec& spec) {
  if (spec.order != Order::kGeoHilbert && spec.order != Order::kGeohash) return;
  if (spec.columns.size() != 1 || FindColumn(fields, spec.columns[0].name).ok()) return;
  const std::string& name = spec.columns[0].name;
  std::vector<KeyColumn> members = FindMembers(fields, name, {"xmin", "ymin", "xmax", "ymax"});
  if (members.empty()) members = FindMembers(fields, name, {"x", "y"});
  if (!members.empty()) spec.columns = std::move(members);
}

std::string GeohashText(uint64_t key, int key_bits) {
  assert(key_bits >= 0 && key_bits <= 64);
  std::string text;
  for (int shift = key_bits - 5; shift >= 0; shift -= 5) {
    text += "0123456789bcdefghjkmnpqrstuvwxyz"[(key >> shift) & 31];
  }
  return text;
}

}  // namespace lakecurve
