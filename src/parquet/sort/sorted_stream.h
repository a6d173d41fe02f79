// Reads buckets as one stream of rows in key order.

#ifndef LAKECURVE_SRC_PARQUET_SORT_SORTED_STREAM_H_
#define LAKECURVE_SRC_PARQUET_SORT_SORTED_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/key/key.h"
#include "parquet/input/table_schema.h"
#include "parquet/leaf/leaf.h"
#include "parquet/run/job.h"
#include "parquet/sort/row_store.h"

namespace lakecurve::internal {

// The rows order[0], order[1], ... of a batch.
struct OrderedRows {
  const LeafBatch* batch;
  std::span<const uint32_t> order;
};

struct BucketedTable {
  const TableSchema& schema;
  std::span<const LeafField> key_fields;
  const Key* key;  // Null to keep the rows' order.
  const RowStore& store;
  std::span<const Bucket> buckets;
};

// For one thread at a time. It sorts a few buckets at once, and holds only those.
class SortedStream {
 public:
  SortedStream(const BucketedTable& table, size_t buckets_at_once, Job& job);

  // The rows from position `begin` towards `end`: at least one, and all that are at hand. They last
  // until the next call. Buckets that start at or after `horizon` are not loaded ahead.
  // REQUIRES: begin < end <= horizon, and end is at most the row count.
  absl::StatusOr<std::vector<OrderedRows>> Read(uint64_t begin, uint64_t end, uint64_t horizon);

  const BucketedTable& table() const { return table_; }

 private:
  struct Slot {
    LeafBatch batch;
    std::pmr::vector<uint32_t> order;
    Bytes scratch;
  };

  absl::Status Load(const Bucket& bucket, Slot& slot) const;

  BucketedTable table_;
  Job& job_;
  std::vector<uint64_t> starts_ = {0};  // Of each bucket, and one past the last.
  std::vector<Slot> slots_;
  size_t first_loaded_ = 0;
  size_t loaded_count_ = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_SORT_SORTED_STREAM_H_
