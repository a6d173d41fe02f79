// Finds a table's columns in a file that was written under an earlier schema.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_COLUMN_RULES_H_
#define LAKECURVE_SRC_PARQUET_INPUT_COLUMN_RULES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "parquet/footer/file_kind.h"
#include "parquet/input/reader.h"
#include "parquet/leaf/reshape.h"

namespace lakecurve::internal {

// How a leaf of the table is read from the files of one kind.
struct ColumnRule {
  // The leaf of the file. If the file lacks the column, it is one that shows where the struct
  // around it is null, or -1 at the top level.
  int source = -1;
  bool is_stored = false;
  int constant_id = -1;  // The field whose constant stands for a missing column, if any can.
  Reshape reshape;
};

// One for each leaf. An error is none until that leaf is read.
using ColumnRules = std::vector<absl::StatusOr<ColumnRule>>;

absl::StatusOr<ColumnRules> RulesFor(const TableFacts& table, const FileKind& kind);

// Null unless the leaf's nulls stand for numbers in that file.
const parquet::RowNumbering* InheritedBy(const ::parquet::ColumnDescriptor& leaf,
                                         const parquet::InputFile& file);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_COLUMN_RULES_H_
