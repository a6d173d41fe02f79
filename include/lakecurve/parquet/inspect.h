// How well some Parquet files are clustered, judged by their footers. Reads no rows.
// A table is judged by its log alone, and each of its files counts as one row group.
//
//   absl::StatusOr<Inspection> health = Inspect(*input, {.columns = {{"day"}, {"customer"}}});
//   if (health->verdict == Verdict::kRecluster) ...

#ifndef LAKECURVE_PARQUET_INSPECT_H_
#define LAKECURVE_PARQUET_INSPECT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/advise/advise.h"
#include "lakecurve/base/export.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/parquet/input.h"
#include "lakecurve/parquet/resources.h"
#include "lakecurve/prune/statistics.h"

namespace lakecurve::parquet {

struct InspectOptions {
  // The key to judge by, with its weights. With none, every column is measured.
  std::vector<KeyColumn> columns;
  Resources resources;
};

struct InspectedColumn {
  Overlap files;
  Overlap row_groups;
  // An estimate of files.mean_depth after clustering each partition into as many files as it has.
  // It takes the columns to be independent. 0 if no key columns were given.
  double clustered_depth = 0;
};

struct Inspection {
  // A container for each of Input::files(). Its fields are the columns that were measured.
  Statistics files;
  std::vector<InspectedColumn> columns;  // One for each of files.fields().

  uint64_t row_count = 0;
  uint64_t row_group_count = 0;
  uint64_t total_bytes = 0;
  uint64_t min_file_bytes = 0;
  uint64_t median_file_bytes = 0;
  uint64_t max_file_bytes = 0;

  // By files, or by row groups if no partition has two files.
  Verdict verdict = Verdict::kNone;
  std::string summary;  // The verdict and its reason, for people.
  std::vector<std::string> warnings;
};

// Fails on an unknown or unsupported column, or a footer that cannot be read.
LAKECURVE_EXPORT absl::StatusOr<Inspection> Inspect(const Input& input,
                                                    const InspectOptions& options = {});

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_INSPECT_H_
