#include "parquet/leaf/spool.h"

#include <algorithm>
#include <filesystem>

#include "parquet/exception.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {

void SpoolFile::Append(std::span<const char> bytes) {
  if (!file_) {
    absl::StatusOr<LocalFile> made = LocalFile::Temporary(
        directory_.empty() ? std::filesystem::temp_directory_path().string() : directory_);
    PARQUET_THROW_NOT_OK(ToArrow(made.status()));
    file_.emplace(*std::move(made));
  }
  PARQUET_THROW_NOT_OK(ToArrow(file_->Write(size_, bytes)));
  size_ += bytes.size();
}

void SpoolFile::Read(uint64_t offset, std::span<char> out) const {
  if (!out.empty()) PARQUET_THROW_NOT_OK(ToArrow(file_->Read(offset, out)));
}

void LeafSpool::Append(const LeafRows& rows, Bytes& scratch) {
  runs_.push_back({file_.size(), rows.packed_bytes(), static_cast<uint32_t>(rows.size),
                   rows.depths != nullptr});
  scratch.Truncate(0);
  rows.Pack(scratch.Extend(rows.packed_bytes()));
  file_.Append({scratch.data(), scratch.size()});
}

size_t LeafSpool::Read(size_t max_rows, size_t max_bytes, LeafBuffer& out) {
  if (unread_.size == 0) {
    const Run& run = runs_[next_run_++];
    file_.Read(run.offset, {packed_.Extend(run.packed_bytes), run.packed_bytes});
    unread_ = LeafRows::Unpack(packed_.data(), run.row_count, out.width(), run.has_depths);
  }
  size_t count = std::min(max_rows, unread_.size);
  if (unread_.is_variable()) {
    const auto has_room = [&](int32_t end) {
      return std::cmp_less(end - *unread_.offsets, max_bytes);
    };
    const std::span ends(unread_.offsets + 1, count - 1);
    count = std::ranges::partition_point(ends, has_room) - ends.begin() + 1;
  }
  out.Append(unread_.Slice(0, count));
  unread_ = unread_.Slice(count, unread_.size - count);
  if (unread_.size == 0) packed_ = Bytes();
  return count;
}

}  // namespace lakecurve::internal
