// Decides which leaves get a dictionary, how large it may grow, and over how many rows it is
// shared.
//
// Arrow tries one for every chunk, and gives up once it has filled a page. For ids, times and
// measurements that is a fifth of a rewrite's CPU time, and makes the file larger. For long strings
// that repeat, giving up makes the file a hundred times larger.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_DICTIONARY_CHOICE_H_
#define LAKECURVE_SRC_PARQUET_WRITE_DICTIONARY_CHOICE_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "parquet/sort/profile.h"
#include "parquet/sort/sorted_stream.h"

namespace lakecurve::internal {

struct DictionaryChoice {
  std::vector<int> plain_leaves;  // Those that get none.
  uint64_t max_bytes = 0;         // Arrow has one limit for all leaves.
};

// How values repeat in a few stretches of sorted rows, however those are spread over buckets. One
// choice serves all files, since their sizes could not be planned if it might flip from one to the
// next.
class Repetition {
 public:
  // `profile` has the rows' bytes in memory.
  static absl::StatusOr<Repetition> Measure(SortedStream& rows, const ByteProfile& profile,
                                            uint64_t row_group_rows);

  // The rows that a row group needs, lest the file be mostly copies of a large dictionary or of
  // long bounds. 0 for most tables.
  uint64_t RowsWorthARowGroup(uint64_t row_group_rows) const;

  DictionaryChoice Choose(uint64_t row_group_rows, uint64_t page_bytes) const;

 private:
  // The values of one leaf in one stretch, nulls apart.
  struct Probe {
    double mean_bytes() const { return bytes / std::max(values, 1.0); }
    bool repeats_often() const { return 4 * (values - distinct) >= values; }
    // In a row group of so many rows.
    double Values(double row_count) const { return values * row_count / rows; }
    double Distinct(double row_count) const;
    bool IsTooVaried(double row_count, double max_bytes) const;

    bool is_narrow = false;  // Numbers, which a dictionary shrinks less than strings.
    double key_share = 0;    // 1 over the number of key columns, if it is one.
    double rows = 0;
    double values = 0;
    double bytes = 0;
    double distinct = 0;
    double population =
        0;  // The distinct values that more draws from these rows' range would find.
  };
  class Prober;

  std::vector<std::vector<Probe>> stretches_;  // Each by leaf.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_DICTIONARY_CHOICE_H_
