// Column names. A name is a path: a dot reaches into a struct, and double quotes protect a part
// that holds a dot, comma, colon or quote (doubled, as in SQL) or has a space at either end.
//
//   s.x      member x of struct s
//   "s.x"    a top-level column called s.x

#ifndef LAKECURVE_COLUMN_NAME_H_
#define LAKECURVE_COLUMN_NAME_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/type.h"

namespace lakecurve {

struct Field {
  std::string name;  // As JoinColumnName spells it.
  Type type;

  friend bool operator==(const Field&, const Field&) = default;
};

// Spells a path, quoting only the parts that need it.
LAKECURVE_EXPORT std::string JoinColumnName(std::span<const std::string> path);

// The inverse. Fails on an unclosed quote or an empty part.
LAKECURVE_EXPORT absl::StatusOr<std::vector<std::string>> SplitColumnName(std::string_view name);

// The position in `names`, spelt by JoinColumnName, of the column that a user means by `wanted`.
// The very same bytes win, however they are spelt; then the same path; then a top-level column
// called `wanted`, dots and all; then another letter case, if only one column fits. Otherwise
// fails: NotFound, with the nearest name, or InvalidArgument if several fit.
LAKECURVE_EXPORT absl::StatusOr<size_t> FindColumn(std::span<const std::string> names,
                                                   std::string_view wanted);
LAKECURVE_EXPORT absl::StatusOr<size_t> FindColumn(std::span<const Field> fields,
                                                   std::string_view wanted);

}  // namespace lakecurve

#endif  // LAKECURVE_COLUMN_NAME_H_
