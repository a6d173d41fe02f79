#include "parquet/sort/profile.h"

#include <algorithm>
#include <cmath>

namespace lakecurve::internal {

void ByteProfile::Append(uint64_t row_count, double bytes) {
  if (row_count == 0) return;
  row_ends_.push_back(row_ends_.back() + row_count);
  byte_ends_.push_back(byte_ends_.back() + bytes);
}

double ByteProfile::BytesBefore(uint64_t row) const {
  if (row >= row_count()) return bytes();
  const size_t run = std::ranges::upper_bound(row_ends_, row) - row_ends_.begin();
  const double share = static_cast<double>(row - row_ends_[run - 1]) /
                       static_cast<double>(row_ends_[run] - row_ends_[run - 1]);
  return std::lerp(byte_ends_[run - 1], byte_ends_[run], share);
}

uint64_t ByteProfile::RowAt(double bytes) const {
  if (bytes >= this->bytes()) return row_count();
  const size_t run = std::ranges::upper_bound(byte_ends_, bytes) - byte_ends_.begin();
  const double share = (bytes - byte_ends_[run - 1]) / (byte_ends_[run] - byte_ends_[run - 1]);
  return row_ends_[run - 1] + std::llround(share * (row_ends_[run] - row_ends_[run - 1]));
}

ByteProfile ByteProfile::Slice(uint64_t begin, uint64_t end) const {
  ByteProfile slice;
  for (auto next = std::ranges::upper_bound(row_ends_, begin); begin < end; ++next) {
    const uint64_t stop = std::min(*next, end);
    slice.Append(stop - begin, Bytes(begin, stop));
    begin = stop;
  }
  return slice;
}

ByteProfile ByteProfile::ScaledTo(const ByteProfile& measured) const {
  ByteProfile scaled;
  auto next = row_ends_.begin();
  for (size_t run = 1; run < measured.row_ends_.size(); ++run) {
    const uint64_t begin = measured.row_ends_[run - 1];
    const uint64_t end = measured.row_ends_[run];
    const double scale = measured.Bytes(begin, end) / Bytes(begin, end);
    for (uint64_t row = begin; row < end; row = scaled.row_count()) {
      next = std::upper_bound(next, row_ends_.end(), row);
      const uint64_t stop = std::min(*next, end);
      scaled.Append(stop - row, scale * Bytes(row, stop));
    }
  }
  return scaled;
}

}  // namespace lakecurve::internal
