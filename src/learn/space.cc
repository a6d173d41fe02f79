#include "learn/space.h"

namespace lakecurve::internal::learn {
namespace {

// Each bucket takes one code for itself. The rest are shared out by rows.
constexpr uint64_t kMaxBuckets = 1 << 14;

// The first rank of each bucket, followed by the number of ranks.
std::vector<uint32_t> BucketStarts(const DenseRanks& dense) {
  const size_t rank_count = dense.counts.size();
  // Of any two neighbours, one is null or they have more than this many rows together.
  const uint64_t most_rows =
      rank_count <= kMaxBuckets ? 0 : 2 * dense.ranks.size() / (kMaxBuckets - 2);
  std::vector<uint32_t> starts;
  uint64_t rows = 0;
  for (uint32_t rank = 0; rank < rank_count; ++rank) {
    rows += dense.counts[rank];
    if (rank > (dense.has_null ? 1 : 0) && rows <= most_rows) continue;
    starts.push_back(rank);
    rows = dense.counts[rank];
  }
  starts.push_back(rank_count);
  return starts;
}

}  // namespace

void Space::AddColumn(const ColumnView& column, const DenseRanks& dense) {
  const std::vector<uint32_t> starts = BucketStarts(dense);
  const uint64_t bucket_count = starts.size() - 1;
  const size_t c = columns_.size();
  Coding& coding = columns_.emplace_back(Coding{column, dense.has_null});
  std::pmr::vector<Code> by_rank(dense.counts.size(), points_.get_allocator());
  for (uint64_t bucket = 0, rows_below = 0; bucket < bucket_count; ++bucket) {
    const uint32_t first = starts[bucket];
    const uint32_t end = starts[bucket + 1];
    uint64_t rows = 0;
    for (uint32_t rank = first; rank < end; ++rank) rows += dense.counts[rank];
    const auto code = static_cast<Code>(bucket + (kMaxCode - bucket_count) *
                                                     (2 * rows_below + rows) / (2 * column.size()));
    std::fill(by_rank.begin() + first, by_rank.begin() + end, code);
    rows_below += rows;
    if (bucket == 0 && dense.has_null) continue;
    coding.buckets.push_back({dense.example_rows[first], dense.example_rows[end - 1], code});
  }
  whole_.low[c] = by_rank.front();
  whole_.high[c] = by_rank.back();
  points_.resize(column.size());
  for (size_t row = 0; row < points_.size(); ++row) points_[row][c] = by_rank[dense.ranks[row]];
}

Code Space::Nearest(size_t column, int code) const {
  const std::vector<Bucket>& buckets = columns_[column].buckets;
  const auto above = std::ranges::lower_bound(buckets, code, {}, &Bucket::code);
  if (above == buckets.begin()) return above->code;
  return above == buckets.end() || code - above[-1].code < above->code - code ? above[-1].code
                                                                              : above->code;
}

std::optional<std::pair<Code, Code>> Space::Locate(size_t column, const Value& lower,
                                                   const Value& upper) const {
  const Coding& coding = columns_[column];
  const auto first = std::ranges::partition_point(coding.buckets, [&](const Bucket& bucket) {
    return lower.valid && ValueAt(coding.values, bucket.greatest_row) < lower;
  });
  const auto end = std::ranges::partition_point(coding.buckets, [&](const Bucket& bucket) {
    return !upper.valid || ValueAt(coding.values, bucket.least_row) <= upper;
  });
  if (first == coding.buckets.end() || end == coding.buckets.begin()) return std::nullopt;
  return std::pair(first->code, end[-1].code);
}

}  // namespace lakecurve::internal::learn
