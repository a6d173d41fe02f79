#include "parquet/sort/distribute.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "base/status.h"

namespace lakecurve::internal {
namespace {

// Ids ascend in input order, and need no row counts of earlier splits.
uint64_t RowId(size_t split, uint64_t row) { return uint64_t{split} << 40 | row; }

// The same for every row: the slots of fixed width, and an offset for each other leaf.
uint64_t FixedRowBytes(const LeafBatch& batch) {
  uint64_t bytes = 0;
  for (const LeafBuffer& leaf : batch.leaves) {
    bytes += leaf.width() == kVariableWidth ? sizeof(int32_t) : leaf.width();
  }
  return bytes;
}

// One lane of DistributeByKey.
class Dealer {
 public:
  Dealer(const Pass& pass, const Edges& edges, std::span<const uint32_t> bucket_of_range,
         std::span<Bucket> buckets)
      : edges_(edges),
        bucket_of_range_(bucket_of_range),
        buckets_(buckets),
        viewer_(pass.schema, pass.key_fields),
        batch_(pass.schema.MakeBatch(pass.schema.all_leaves())),
        dealt_(pass.schema.MakeBatch(pass.schema.all_leaves())),
        range_rows_(edges.range_count()),
        range_variable_bytes_(edges.range_count()) {}

  // Rows are reordered while the batch is in the cache, and reach the store in whole runs.
  absl::Status Deal(uint64_t first_row_id, RowStore& store) {
    ranges_.resize(batch_.row_count);
    LAKECURVE_RETURN_IF_ERROR(
        edges_.Locate(viewer_.ViewAmongAll(batch_.leaves), first_row_id, scratch_, ranges_));
    Tally();
    OrderByBucket();
    dealt_.Clear();
    for (size_t i = 0; i < batch_.leaves.size(); ++i) {
      dealt_.leaves[i].Gather(batch_.leaves[i], order_);
    }
    return store.Add(dealt_, shares_, first_row_id, packed_);
  }

  LeafBatch& batch() { return batch_; }
  uint64_t rows_in(size_t range) const { return range_rows_[range]; }
  uint64_t bytes_in(size_t range) const {
    return range_rows_[range] * fixed_row_bytes_ + range_variable_bytes_[range];
  }

 private:
  void Tally() {
    for (const uint32_t range : ranges_) ++range_rows_[range];
    for (const LeafBuffer& leaf : batch_.leaves) {
      const LeafRows rows = leaf.rows();
      if (!rows.is_variable()) continue;
      for (size_t i = 0; i < rows.size; ++i) range_variable_bytes_[ranges_[i]] += rows.length(i);
    }
  }

  // A stable counting sort.
  void OrderByBucket() {
    std::vector<uint32_t> next(buckets_.size());
    for (const uint32_t range : ranges_) ++next[bucket_of_range_[range]];
    shares_.clear();
    uint32_t end = 0;
    for (size_t bucket = 0; bucket < next.size(); ++bucket) {
      const uint32_t count = std::exchange(next[bucket], end);
      end += count;
      if (count > 0) shares_.push_back({&buckets_[bucket], end});
    }
    order_.resize(ranges_.size());
    for (size_t row = 0; row < ranges_.size(); ++row) {
      order_[next[bucket_of_range_[ranges_[row]]]++] = row;
    }
  }

  const Edges& edges_;
  std::span<const uint32_t> bucket_of_range_;
  std::span<Bucket> buckets_;
  LeafViewer viewer_;
  LeafBatch batch_;
  LeafBatch dealt_;
  const uint64_t fixed_row_bytes_ = FixedRowBytes(batch_);
  std::vector<uint64_t> range_rows_;
  std::vector<uint64_t> range_variable_bytes_;
  Scratch scratch_;
  std::vector<uint32_t> ranges_;
  std::vector<uint32_t> order_;
  std::vector<RowStore::Share> shares_;
  Bytes packed_;
};

absl::StatusOr<std::vector<Bucket>> SplitBucket(const Pass& pass, const Key& key,
                                                const Bucket& bucket, uint64_t max_bytes,
                                                RowStore& store) {
  constexpr size_t kMaxParts = 256;
  constexpr size_t kSampleRowsPerPart = 64;
  const size_t parts = std::min<size_t>(4 * SortBytes(bucket) / max_bytes, kMaxParts);
  LAKECURVE_ASSIGN_OR_RETURN(std::vector<PieceLocation> pieces, store.ListPieces(bucket));
  const BucketSource source(store, bucket, std::move(pieces));
  LAKECURVE_ASSIGN_OR_RETURN(const KeySample sample,
                             SampleKeys(pass, source, {.max_rows = parts * kSampleRowsPerPart}));
  LAKECURVE_ASSIGN_OR_RETURN(const Edges edges,
                             Edges::FromSample(key, sample.rows, sample.table_rows, {}, 4 * parts));
  LAKECURVE_ASSIGN_OR_RETURN(Distribution split,
                             DistributeByKey(pass, source, edges, parts, store));
  return std::move(split.buckets);
}

}  // namespace

absl::StatusOr<KeySample> SampleKeys(const Pass& pass, const LeafSource& source,
                                     const SampleOptions& options) {
  constexpr size_t kBatchBytes = 1 << 20;
  const std::vector<int> leaves = LeavesOf(pass.key_fields);
  std::mutex mutex;
  Sample sample(options);
  LAKECURVE_RETURN_IF_ERROR(sample.Add(
      LeafViewer(pass.schema, pass.key_fields).View(pass.schema.MakeBatch(leaves).leaves), 0));
  std::vector<LeafBatch> batches;
  batches.reserve(pass.lanes);
  for (size_t i = 0; i < pass.lanes; ++i) batches.push_back(pass.schema.MakeBatch(leaves));
  LAKECURVE_RETURN_IF_ERROR(
      pass.job.ForEach(source.split_count(), pass.lanes, [&](size_t split, size_t lane) {
        LeafBatch& batch = batches[lane];
        LeafViewer viewer(pass.schema, pass.key_fields);
        return ScanSplit(source, split, leaves, {std::min(kBatchBytes, pass.batch_bytes)}, batch,
                         [&](uint64_t first_row) {
                           const Batch keys = viewer.View(batch.leaves);
                           const std::lock_guard lock(mutex);
                           LAKECURVE_RETURN_IF_ERROR(sample.Add(keys, RowId(split, first_row)));
                           return pass.job.Advance(batch.row_count);
                         });
      }));
  return KeySample{sample.Rows(), sample.rows_seen()};
}

absl::StatusOr<Distribution> DistributeByKey(const Pass& pass, const LeafSource& source,
                                             const Edges& edges, size_t bucket_count,
                                             RowStore& store) {
  const size_t range_count = edges.range_count();
  Distribution result;
  result.buckets.resize(std::clamp<size_t>(bucket_count, 1, range_count));
  std::vector<uint32_t> bucket_of_range(range_count);
  for (size_t range = 0; range < range_count; ++range) {
    bucket_of_range[range] = range * result.buckets.size() / range_count;
  }

  std::deque<Dealer> dealers;
  while (dealers.size() < std::min(pass.lanes, source.split_count())) {
    dealers.emplace_back(pass, edges, bucket_of_range, result.buckets);
  }
  LAKECURVE_RETURN_IF_ERROR(
      pass.job.ForEach(source.split_count(), pass.lanes, [&](size_t split, size_t lane) {
        Dealer& dealer = dealers[lane];
        return ScanSplit(source, split, pass.schema.all_leaves(), {pass.batch_bytes},
                         dealer.batch(), [&](uint64_t first_row) {
                           LAKECURVE_RETURN_IF_ERROR(dealer.Deal(RowId(split, first_row), store));
                           return pass.job.Advance(dealer.batch().row_count);
                         });
      }));

  for (size_t range = 0; range < range_count; ++range) {
    uint64_t rows = 0;
    uint64_t bytes = 0;
    for (const Dealer& dealer : dealers) {
      rows += dealer.rows_in(range);
      bytes += dealer.bytes_in(range);
    }
    result.range_counts.push_back(rows);
    result.profile.Append(rows, static_cast<double>(bytes));
  }
  std::erase_if(result.buckets, [](const Bucket& bucket) { return bucket.row_count == 0; });
  return result;
}

absl::StatusOr<Distribution> DistributeInOrder(const Pass& pass, const LeafSource& source,
                                               RowStore& store) {
  struct Split {
    std::vector<Bucket> buckets;
    uint64_t row_count = 0;
    uint64_t bytes = 0;
  };
  std::vector<Split> splits(source.split_count());
  LAKECURVE_RETURN_IF_ERROR(pass.job.ForEach(splits.size(), pass.lanes, [&](size_t index, size_t) {
    Split& split = splits[index];
    LeafBatch batch = pass.schema.MakeBatch(pass.schema.all_leaves());
    Bytes packed;
    return ScanSplit(source, index, pass.schema.all_leaves(), {pass.batch_bytes}, batch,
                     [&](uint64_t) {
                       split.row_count += batch.row_count;
                       split.bytes += batch.row_count * FixedRowBytes(batch);
                       for (const LeafBuffer& leaf : batch.leaves) {
                         if (leaf.width() == kVariableWidth)
                           split.bytes += leaf.rows().value_bytes();
                       }
                       const RowStore::Share share{&split.buckets.emplace_back(), batch.row_count};
                       LAKECURVE_RETURN_IF_ERROR(store.Add(batch, {&share, 1}, 0, packed));
                       return pass.job.Advance(batch.row_count);
                     });
  }));

  Distribution result;
  for (const Split& split : splits) {
    result.buckets.insert(result.buckets.end(), split.buckets.begin(), split.buckets.end());
    result.profile.Append(split.row_count, static_cast<double>(split.bytes));
  }
  return result;
}

uint64_t SortBytes(const Bucket& bucket) {
  constexpr uint64_t kWorkBytesPerRow = 40;  // A key, a place in the permutation, and the sort's.
  return bucket.bytes + bucket.row_count * kWorkBytesPerRow;
}

absl::Status SplitLargeBuckets(const Pass& pass, const Key& key, uint64_t max_bytes,
                               RowStore& store, std::vector<Bucket>& buckets) {
  std::vector<Bucket> pending(buckets.rbegin(), buckets.rend());
  buckets.clear();
  while (!pending.empty()) {
    const Bucket bucket = pending.back();
    pending.pop_back();
    std::vector<Bucket> parts;
    if (SortBytes(bucket) > max_bytes && bucket.row_count > 1) {
      pass.job.StartStage("repartitioning", 2 * bucket.row_count);
      LAKECURVE_ASSIGN_OR_RETURN(parts, SplitBucket(pass, key, bucket, max_bytes, store));
    }
    if (parts.size() > 1) {
      pending.insert(pending.end(), parts.rbegin(), parts.rend());
    } else {
      buckets.push_back(bucket);
    }
  }
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
