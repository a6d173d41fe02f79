// The passes over a source: one samples its key columns, and one deals its rows into buckets.

#ifndef LAKECURVE_SRC_PARQUET_SORT_DISTRIBUTE_H_
#define LAKECURVE_SRC_PARQUET_SORT_DISTRIBUTE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/key/key.h"
#include "lakecurve/layout/cuts.h"
#include "lakecurve/rank/sample.h"
#include "parquet/input/table_schema.h"
#include "parquet/leaf/leaf_source.h"
#include "parquet/run/job.h"
#include "parquet/sort/profile.h"
#include "parquet/sort/row_store.h"

namespace lakecurve::internal {

// The most splits that a source may have.
inline constexpr size_t kMaxSplits = size_t{1} << 24;

struct Pass {
  const TableSchema& schema;
  std::span<const LeafField> key_fields;
  size_t lanes;  // Splits read at once. Results depend neither on it nor on the limits.
  ScanLimits limits;
  Job& job;
  // Called on any thread before a batch is used. Once it has said false it keeps saying so; the
  // pass then ends early without an error, and its result is of no use.
  std::function<absl::StatusOr<bool>()> goes_on = [] { return true; };
};

// Reads all leaves, only to raise the limits' peaks.
absl::Status MeasurePeaks(const Pass& pass, const LeafSource& source);

struct KeySample {
  SampledRows rows;
  uint64_t table_rows = 0;
};

absl::StatusOr<KeySample> SampleKeys(const Pass& pass, const LeafSource& source,
                                     const SampleOptions& options);

struct Distribution {
  std::vector<Bucket> buckets;         // In key order. None is empty.
  std::vector<uint64_t> range_counts;  // Rows in each range of the edges.
  ByteProfile profile;                 // Of the values as they are in memory.
};

// Makes up to `bucket_count` buckets, each a run of ranges.
absl::StatusOr<Distribution> DistributeByKey(const Pass& pass, const LeafSource& source,
                                             const Edges& edges, size_t bucket_count,
                                             RowStore& store);

// Makes a bucket of each batch, in input order.
absl::StatusOr<Distribution> DistributeInOrder(const Pass& pass, const LeafSource& source,
                                               RowStore& store);

// What it takes to sort a bucket, by a key if there is one.
uint64_t SortBytes(const Bucket& bucket, const Key* key);

// Distributes again every bucket whose SortBytes is above `max_bytes`. That happens if the table is
// hundreds of times the memory budget, or if some keys have far larger rows than others.
absl::Status SplitLargeBuckets(const Pass& pass, const Key& key, uint64_t max_bytes,
                               RowStore& store, std::vector<Bucket>& buckets);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_SORT_DISTRIBUTE_H_
