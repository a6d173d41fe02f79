#include "parquet/leaf/leaf_source.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/status.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

// What the work on a batch adds to each row: a key, a bucket and a place in a permutation.
constexpr size_t kWorkBytesPerRow = 16;

}  // namespace

// A row's size shows only once it is decoded. So each leaf reads ahead by up to its share of a
// batch, and the batch grows by the rows that all have reached.
absl::Status BatchFiller::Read(uint64_t row_count,
                               absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open,
                               std::string_view context) {
  std::vector<std::unique_ptr<LeafReader>> readers(batch_.leaves.size());
  const size_t variable_leaves =
      std::ranges::count(batch_.leaves, kVariableWidth, &LeafBuffer::width);
  const size_t share_bytes = limits_.batch_bytes / (variable_leaves + 1) + 2;
  for (uint64_t rows_left = row_count; rows_left > 0;) {
    const size_t begin = batch_.row_count;
    const size_t goal = begin + std::min<uint64_t>(rows_left, RowsThatMayFit());
    size_t end = goal;
    const auto read = [&](size_t i, size_t stop) {
      if (readers[i] == nullptr) readers[i] = open(i);
      readers[i]->Read(stop - batch_.leaves[i].size(), share_bytes / 2, batch_.leaves[i]);
    };
    const absl::Status status = Catching([&] {
      for (size_t i = 0; LeafBuffer& leaf : batch_.leaves) {
        while (leaf.width() == kVariableWidth && leaf.size() < goal &&
               leaf.rows().Slice(begin, leaf.size() - begin).value_bytes() < share_bytes / 2) {
          read(i, goal);
        }
        if (leaf.width() == kVariableWidth) end = std::min(end, leaf.size());
        ++i;
      }
      for (size_t i = 0; i < readers.size(); ++i) {
        while (batch_.leaves[i].size() < end) read(i, end);
      }
      return absl::OkStatus();
    });
    LAKECURVE_RETURN_IF_ERROR(WithContext(context, status));
    batch_.row_count = end;
    rows_left -= end - begin;
    LAKECURVE_RETURN_IF_ERROR(FlushIfFull());
  }
  return absl::OkStatus();
}

size_t BatchFiller::CountedBytes() const {
  size_t bytes = batch_.row_count * kWorkBytesPerRow;
  for (const LeafBuffer& leaf : batch_.leaves)
    bytes += leaf.rows().Slice(0, batch_.row_count).bytes();
  return bytes;
}

// Were all values of variable width empty. At least one.
size_t BatchFiller::RowsThatMayFit() const {
  const size_t room = limits_.batch_bytes - std::min(CountedBytes(), limits_.batch_bytes);
  return room / (batch_.least_row_bytes() + kWorkBytesPerRow) + 1;
}

absl::Status BatchFiller::FlushIfFull() {
  return CountedBytes() >= limits_.batch_bytes ? Flush() : absl::OkStatus();
}

absl::Status BatchFiller::Flush() {
  const size_t end = batch_.row_count;
  if (end == 0) return absl::OkStatus();
  surplus_.resize(batch_.leaves.size());
  for (size_t i = 0; LeafBuffer& leaf : batch_.leaves) {
    surplus_[i].Reset(leaf.width());
    surplus_[i++].Append(leaf.rows().Slice(end, leaf.size() - end));
    leaf.Truncate(end);
  }
  LAKECURVE_RETURN_IF_ERROR(on_full_());
  batch_.Clear();
  for (size_t i = 0; LeafBuffer& leaf : batch_.leaves) leaf.Append(surplus_[i++].rows());
  return absl::OkStatus();
}

absl::Status ScanSplit(const LeafSource& source, size_t split, std::span<const int> leaves,
                       const ScanLimits& limits, LeafBatch& batch,
                       absl::FunctionRef<absl::Status(uint64_t)> visit) {
  uint64_t rows_read = 0;
  const auto on_full = [&] {
    rows_read += batch.row_count;
    return visit(rows_read - batch.row_count);
  };
  BatchFiller filler(batch, limits, on_full);
  LAKECURVE_RETURN_IF_ERROR(source.Scan(split, leaves, filler));
  return filler.Flush();
}

}  // namespace lakecurve::internal
