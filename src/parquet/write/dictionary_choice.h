// Decides which leaves get no dictionary.
//
// Arrow tries one for every chunk, and gives up only once it has filled a page. For ids, times and
// measurements that is a fifth of a rewrite's CPU time, and makes the file larger.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_DICTIONARY_CHOICE_H_
#define LAKECURVE_SRC_PARQUET_WRITE_DICTIONARY_CHOICE_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "parquet/sort/sorted_stream.h"

namespace lakecurve::internal {

// Judges by a few stretches of sorted rows, however they are spread over buckets. One choice serves
// all files, since their sizes could not be planned if it might flip from one to the next.
absl::StatusOr<std::vector<int>> LeavesTooVariedForDictionary(SortedStream& rows,
                                                              uint64_t row_count,
                                                              uint64_t row_group_rows,
                                                              uint64_t dictionary_bytes);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_DICTIONARY_CHOICE_H_
