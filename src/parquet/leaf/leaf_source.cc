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

size_t CountedBytes(const LeafBatch& batch) {
  return batch.bytes() + batch.row_count * kWorkBytesPerRow;
}

}  // namespace

absl::Status BatchFiller::Read(uint64_t row_count,
                               absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open,
                               std::string_view context) {
  std::vector<std::unique_ptr<LeafReader>> readers(batch_.leaves.size());
  for (size_t rows_left = row_count; rows_left > 0;) {
    const size_t step = std::min(rows_left, NextStep());
    const absl::Status status = Catching([&] {
      for (size_t i = 0; i < readers.size(); ++i) {
        if (readers[i] == nullptr) readers[i] = open(i);
        readers[i]->Read(step, batch_.leaves[i]);
      }
      return absl::OkStatus();
    });
    LAKECURVE_RETURN_IF_ERROR(WithContext(context, status));
    batch_.row_count += step;
    rows_left -= step;
    LAKECURVE_RETURN_IF_ERROR(FlushIfFull());
  }
  return absl::OkStatus();
}

// A row's size shows only once it is decoded, so steps start small and grow.
size_t BatchFiller::NextStep() const {
  constexpr size_t kFirstStep = 16;
  constexpr size_t kMaxStep = 8192;
  if (batch_.row_count == 0) return kFirstStep;
  const size_t bytes = CountedBytes(batch_);
  const size_t room = (max_bytes_ - std::min(bytes, max_bytes_)) / (bytes / batch_.row_count) + 1;
  return std::min({room, 8 * batch_.row_count, kMaxStep});
}

absl::Status BatchFiller::FlushIfFull() {
  return CountedBytes(batch_) >= max_bytes_ ? Flush() : absl::OkStatus();
}

absl::Status BatchFiller::Flush() {
  if (batch_.row_count > 0) LAKECURVE_RETURN_IF_ERROR(on_full_());
  batch_.Clear();
  return absl::OkStatus();
}

absl::Status ScanSplit(const LeafSource& source, size_t split, std::span<const int> leaves,
                       size_t max_bytes, LeafBatch& batch,
                       absl::FunctionRef<absl::Status(uint64_t)> visit) {
  uint64_t rows_read = 0;
  const auto on_full = [&] {
    rows_read += batch.row_count;
    return visit(rows_read - batch.row_count);
  };
  BatchFiller filler(batch, max_bytes, on_full);
  LAKECURVE_RETURN_IF_ERROR(source.Scan(split, leaves, filler));
  return filler.Flush();
}

}  // namespace lakecurve::internal
