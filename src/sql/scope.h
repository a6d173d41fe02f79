// Works out which parts of a statement speak of the table being pruned.

#ifndef LAKECURVE_SRC_SQL_SCOPE_H_
#define LAKECURVE_SRC_SQL_SCOPE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "column/name_list.h"
#include "lakecurve/column/name.h"
#include "sql/expression.h"

namespace lakecurve::internal {

// Finds the table's columns by name, remembering its answers.
class ColumnFinder {
 public:
  // Borrows both.
  ColumnFinder(std::span<const Field> fields, std::span<const std::string> other_columns)
      : names_{fields, other_columns} {}

  // A position in `fields`; or one past them for another column, or for a struct or a member of
  // one that is not a field.
  const absl::StatusOr<size_t>& Find(const std::string& name);
  const absl::StatusOr<size_t>& Find(const ColumnPath& path) { return Find(JoinColumnName(path)); }

 private:
  NameList names_;
  std::map<std::string, absl::StatusOr<size_t>> answers_;
};

// One place where a statement reads a table.
struct Scan {
  enum Owner : uint8_t {
    kThis,
    kOther,
    kThisIfPresent,  // Unqualified, where other tables or output columns are in scope too.
  };

  // Whose column `path` is. Removes the name of the table from it.
  Owner OwnerOf(ColumnPath& path) const;

  // The conditions that can name the table's columns: its WHERE, then with `joins`, those after ON.
  std::vector<ExpressionPtr> Conditions(bool joins) const;

  const Select* select;
  const Relation* relation;
};

// The scans that may be of the table: those under its name, or failing that, of every table that
// the statement does not prove to be another by naming a column that this one lacks.
std::vector<Scan> FindScans(std::span<const Select> selects, const std::string& table,
                            ColumnFinder& columns);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_SCOPE_H_
