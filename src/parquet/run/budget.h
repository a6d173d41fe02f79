// Shares the memory budget among the phases of a rewrite. Neither the budget nor the thread count
// affects what is written.
//
// Reading and writing never overlap. Each takes the lanes that fit, and stored rows get the rest.
// A lane of reading is held to its share as it counts what it decodes; one of writing is planned
// from the bytes that reading counted.

#ifndef LAKECURVE_SRC_PARQUET_RUN_BUDGET_H_
#define LAKECURVE_SRC_PARQUET_RUN_BUDGET_H_

#include <cstddef>
#include <cstdint>

namespace lakecurve::internal {

// The least budget for a table's largest row, and for its largest page that must be held whole.
uint64_t NeededBytes(size_t leaf_count, uint64_t row_bytes, uint64_t page_bytes);

struct ReadShare {
  // What is left for stored rows, once one of `row_bytes` has been met.
  uint64_t StoreBytes(uint64_t row_bytes) const;

  size_t lanes = 1;
  size_t batch_bytes = 0;
  uint64_t page_bytes = 0;  // For each lane.
  uint64_t spare_bytes = 0;
};

// Of one file being written.
struct WriteCosts {
  uint64_t bucket_bytes = 0;     // To sort the largest bucket.
  uint64_t row_bytes = 0;        // Of the largest row.
  uint64_t row_group_bytes = 0;  // To encode all columns of a row group side by side.
  uint64_t column_bytes = 0;     // To encode them in turn.
};

struct WriteShare {
  size_t lanes = 1;            // Files written at once.
  size_t buckets_at_once = 1;  // In each lane.
  bool is_by_column = false;
  uint64_t store_bytes = 0;
};

class Budget {
 public:
  static constexpr size_t kMaxBuckets = 1024;

  Budget(uint64_t memory_bytes, size_t threads);

  // Larger buckets are split again.
  uint64_t max_bucket_bytes() const;

  // For rows that take `sort_bytes` or more to sort.
  size_t BucketCount(uint64_t sort_bytes, uint64_t row_count, size_t leaf_count) const;

  // For dealing rows into buckets. `scan_bytes` is what the source expects of its pages.
  ReadShare ForReading(size_t split_count, uint64_t scan_bytes, size_t bucket_count = 1,
                       size_t leaf_count = 1) const;

  WriteShare ForWriting(size_t file_count, const WriteCosts& costs) const;

 private:
  uint64_t max_batch_bytes() const { return bytes_ / 16; }

  uint64_t bytes_;
  size_t threads_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_RUN_BUDGET_H_
