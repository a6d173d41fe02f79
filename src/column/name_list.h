// The names of a table's columns, searched where they lie.

#ifndef LAKECURVE_SRC_COLUMN_NAME_LIST_H_
#define LAKECURVE_SRC_COLUMN_NAME_LIST_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lakecurve/column/name.h"

namespace lakecurve::internal {

// Those of `fields`, then `others`.
struct NameList {
  size_t size() const { return fields.size() + others.size(); }
  const std::string& operator[](size_t i) const {
    return i < fields.size() ? fields[i].name : others[i - fields.size()];
  }

  // See FindColumn.
  absl::StatusOr<size_t> Find(std::string_view wanted) const;

  std::span<const Field> fields;
  std::span<const std::string> others;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_NAME_LIST_H_
