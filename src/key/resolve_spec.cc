#include <initializer_list>
#include <utility>
#include <vector>

#include "base/status.h"
#include "key/check_spec.h"
#include "key/specs.h"
#include "lakecurve/key/spec.h"

namespace lakecurve {
namespace {

// The named members of the struct `parent`, or nothing if any is missing.
std::vector<KeyColumn> FindMembers(const FieldFinder& find, const std::string& parent,
                                   std::initializer_list<const char*> members) {
  std::vector<KeyColumn> columns;
  for (const char* member : members) {
    if (!find(columns.emplace_back(KeyColumn{internal::Cat(parent, ".", member)})).ok()) return {};
  }
  return columns;
}

void ExpandGeoStruct(const FieldFinder& find, KeySpec& spec) {
  if (!internal::IsGeographic(spec.order)) return;
  if (spec.columns.size() != 1 || find(spec.columns[0]).ok()) return;
  const std::string& name = spec.columns[0].name;
  std::vector<KeyColumn> members = FindMembers(find, name, {"xmin", "ymin", "xmax", "ymax"});
  if (members.empty()) members = FindMembers(find, name, {"x", "y"});
  if (!members.empty()) spec.columns = std::move(members);
}

}  // namespace

absl::Status ResolveSpec(const FieldFinder& find, KeySpec& spec) {
  ExpandGeoStruct(find, spec);
  for (KeyColumn& column : spec.columns) {
    LAKECURVE_ASSIGN_OR_RETURN(Field field, find(column));
    column.name = std::move(field.name);
    column.type = field.type;
  }
  return internal::CheckSpec(spec);
}

absl::Status ResolveSpec(std::span<const Field> fields, KeySpec& spec) {
  const auto find = [&](const KeyColumn& column) -> absl::StatusOr<Field> {
    LAKECURVE_ASSIGN_OR_RETURN(const size_t found, FindColumn(fields, column.name));
    return fields[found];
  };
  return ResolveSpec(find, spec);
}

}  // namespace lakecurve
