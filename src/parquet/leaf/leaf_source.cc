#include "parquet/leaf/leaf_source.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/status.h"
#include "parquet/leaf/spool.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

// What the work on a batch adds to each row: a key, a bucket and a place in a permutation.
constexpr size_t kWorkBytesPerRow = 16;

void Raise(std::atomic<uint64_t>& peak, uint64_t value) {
  for (uint64_t old = peak; old < value && !peak.compare_exchange_weak(old, value);) {
  }
}

}  // namespace

// The readers of one row group. One whose pages do not fit beside the others' is read to its end at
// once, into a spool, which needs far less.
class BatchFiller::Readers {
 public:
  Readers(size_t leaf_count, uint64_t row_count,
          absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open, const ScanLimits& limits)
      : open_(open),
        limits_(limits),
        run_bytes_(std::clamp<uint64_t>(limits.page_bytes / 4 / leaf_count, 4 << 10, 256 << 10)),
        file_(limits.spill_directory),
        leaves_(leaf_count) {
    for (Leaf& leaf : leaves_) leaf.rows_left = row_count;
  }

  void Read(size_t index, size_t max_rows, size_t max_bytes, LeafBuffer& out) {
    Leaf& leaf = leaves_[index];
    if (leaf.reader == nullptr) leaf.reader = open_(index);
    leaf.rows_left -= leaf.reader->Read(max_rows, max_bytes, out);
    Count(leaf);
    // The last quarter is for the spools.
    const bool is_over = held_bytes_ > limits_.page_bytes / 4 * 3 && leaf.held_bytes > run_bytes_;
    if (leaf.rows_left > 0 && !is_over) return;
    leaf.reader = leaf.rows_left > 0 ? Spool(leaf, out.width()) : nullptr;
    held_bytes_ -= std::exchange(leaf.held_bytes, 0);
  }

 private:
  struct Leaf {
    std::unique_ptr<LeafReader> reader;
    uint64_t rows_left = 0;
    uint64_t held_bytes = 0;
  };

  void Count(Leaf& leaf) {
    held_bytes_ -= std::exchange(leaf.held_bytes, leaf.reader->held_bytes());
    held_bytes_ += leaf.held_bytes;
    if (limits_.peaks != nullptr) Raise(limits_.peaks->page_bytes, leaf.held_bytes);
  }

  std::unique_ptr<LeafSpool> Spool(Leaf& leaf, size_t width) {
    auto spool = std::make_unique<LeafSpool>(file_);
    const uint64_t max_rows = run_bytes_ / (width == kVariableWidth ? sizeof(int32_t) : width) + 1;
    LeafBuffer run(width);
    Bytes scratch;
    for (uint64_t left = leaf.rows_left; left > 0; run.Clear()) {
      left -= leaf.reader->Read(std::min(left, max_rows), run_bytes_, run);
      spool->Append(run.rows(), scratch);
    }
    Count(leaf);
    return spool;
  }

  absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open_;
  const ScanLimits& limits_;
  const size_t run_bytes_;
  SpoolFile file_;
  std::vector<Leaf> leaves_;
  uint64_t held_bytes_ = 0;
};

absl::Status BatchFiller::Read(uint64_t row_count,
                               absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open,
                               std::string_view context) {
  Readers readers(batch_.leaves.size(), row_count, open, limits_);
  for (uint64_t rows_left = row_count; rows_left > 0;) {
    const absl::Status status = Catching([&] {
      rows_left -= ReadAhead(readers, std::min<uint64_t>(rows_left, RowsThatMayFit()));
      return absl::OkStatus();
    });
    LAKECURVE_RETURN_IF_ERROR(WithContext(context, status));
    LAKECURVE_RETURN_IF_ERROR(FlushIfFull());
  }
  return absl::OkStatus();
}

// A row's size shows only once it is decoded. So each leaf of variable width reads ahead, by at
// most its share of a batch, and the batch grows by the rows that all have reached. Says how many.
size_t BatchFiller::ReadAhead(Readers& readers, size_t max_rows) {
  const size_t variable_leaves =
      std::ranges::count(batch_.leaves, kVariableWidth, &LeafBuffer::width);
  const size_t half_share = limits_.batch_bytes / (variable_leaves + 1) / 2 + 1;
  const size_t begin = batch_.row_count;
  const size_t goal = begin + max_rows;
  size_t end = goal;
  for (size_t i = 0; i < batch_.leaves.size(); ++i) {
    LeafBuffer& leaf = batch_.leaves[i];
    if (leaf.width() != kVariableWidth) continue;
    while (leaf.size() < goal &&
           leaf.rows().Slice(begin, leaf.size() - begin).value_bytes() < half_share) {
      readers.Read(i, goal - leaf.size(), half_share, leaf);
    }
    end = std::min(end, leaf.size());
  }
  for (size_t i = 0; i < batch_.leaves.size(); ++i) {
    LeafBuffer& leaf = batch_.leaves[i];
    while (leaf.size() < end) readers.Read(i, end - leaf.size(), half_share, leaf);
  }
  batch_.row_count = end;
  return end - begin;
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
  if (limits_.peaks != nullptr) {
    batch_.MeasureRows(row_bytes_);
    Raise(limits_.peaks->row_bytes, std::ranges::max(row_bytes_));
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
