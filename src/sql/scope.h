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
#include "lakecurve/base/export.h"
#include "lakecurve/column/name.h"
#include "sql/expression.h"

namespace lakecurve::internal {

// Finds the table's columns by name, remembering its answers.
class LAKECURVE_EXPORT ColumnFinder {
 public:
  // Borrows both.
  ColumnFinder(std::span<const Field> fields, std::span<const std::string> other_columns)
      : names_{fields, other_columns} {}

  // A position in `fields`; or one past them for another column, or for a struct or a member of
  // one that is not a field.
  const absl::StatusOr<size_t>& Find(const std::string& name);
  const absl::StatusOr<size_t>& Find(const ColumnPath& path) { return Find(JoinColumnName(path)); }
  bool Lacks(const ColumnPath& path) { return absl::IsNotFound(Find(path).status()); }

 private:
  NameList names_;
  std::map<std::string, absl::StatusOr<size_t>> answers_;
};

// One place where a statement reads a table, or the result of a subquery.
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

// A way that rows take through a statement: the scan of a stored table, then a scan of that
// select's result, and so on outwards.
using Route = std::span<const Scan>;

// What a name stands for in the stored table.
struct Origin {
  Scan::Owner owner = Scan::kThis;
  ColumnPath column;
  Steps steps;
};

// The selects of one statement. Common tables can make routes exponentially many, so it follows
// only so many, and looks only so long for names. What it gives up on keeps everything.
class Scope {
 public:
  // Borrows both.
  Scope(std::span<const Select> selects, ColumnFinder& columns)
      : selects_(selects), columns_(columns) {}

  // The scans that may be of the table: those under its name, or failing that, of every table that
  // the statement does not prove to be another by naming a column that this one lacks.
  std::vector<Scan> FindScans(const std::string& table);

  // Every scan of the result of the route's last select. None if it is the statement's own result,
  // or their filters do not hold for its rows.
  std::vector<Scan> Readers(Route route);

  // Of a name in the route's last select. The owner is kOther if it is no function of a column.
  Origin Trace(Route route, ColumnPath path);

 private:
  Origin TraceOutput(Route route, const ColumnPath& path);
  bool IsOfAnotherTable(std::vector<Scan>& route);
  bool NamesMissingColumn(const Expression& expression, Route route);

  std::span<const Select> selects_;
  ColumnFinder& columns_;
  size_t routes_ = 0;
  size_t lookups_ = 0;
};

// Whether the statement reads a table of this name, or with none any table. A catalog or a schema
// counts where both give one. A bare filter reads every table.
LAKECURVE_EXPORT bool ReadsTable(const Expression& root, const std::string& table);

// Whether a select list shows each table that the statement reads to have a column that is missing.
LAKECURVE_EXPORT bool SelectsMissingColumns(const Expression& root, ColumnFinder& columns);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_SCOPE_H_
