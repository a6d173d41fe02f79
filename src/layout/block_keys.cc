#include "layout/block_keys.h"

#include <algorithm>
#include <functional>
#include <variant>

#include "base/bytes.h"
#include "base/status.h"
#include "key/check_spec.h"

namespace lakecurve::internal {
namespace {

using Words = std::span<const uint64_t>;
using Bytes = std::span<const uint8_t>;

}  // namespace

absl::Status BlockKeys::Check(const Key& key, KeySource source, Batch batch) {
  LAKECURVE_RETURN_IF_ERROR(CheckColumns(key.spec(), batch));
  const size_t row_count = batch.front().size();
  const auto* const words = std::get_if<Words>(&source);
  const auto* const bytes = std::get_if<Bytes>(&source);
  if (IsWide(key) ? words != nullptr : bytes != nullptr) {
    return Invalid("the key has ", key.key_bits(), " bits, so give the output of ",
                   IsWide(key) ? "ComputeBytes" : "Compute");
  }
  if (words != nullptr && words->size() != row_count) {
    return Invalid("there are ", words->size(), " keys for ", row_count, " rows");
  }
  if (bytes != nullptr && bytes->size() != row_count * key.key_bytes()) {
    return Invalid("there are ", bytes->size(), " bytes for ", row_count, " keys of ",
                   key.key_bytes(), " bytes");
  }
  return absl::OkStatus();
}

BlockKeys::BlockKeys(const Key& key, KeySource source)
    : key_(key),
      source_(source),
      wide_bytes_(IsWide(key) ? key.key_bytes() : 0),
      max_rows_(std::clamp<size_t>(kStackBytes / (wide_bytes_ + 1), 1, kBlockRows)),
      wide_room_(max_rows_ * wide_bytes_) {}

absl::Status BlockKeys::Read(size_t begin, Batch rows) {
  const size_t size = rows.front().size();
  if (const auto* const given = std::get_if<Words>(&source_)) {
    heads_ = given->subspan(begin, size);
    return absl::OkStatus();
  }
  const auto scratch = [&] { return std::get<std::reference_wrapper<Scratch>>(source_); };
  heads_ = {head_room_.data(), size};
  if (wide_bytes_ == 0) return key_.Compute(rows, scratch(), {head_room_.data(), size});

  const uint8_t* wide = wide_room_.data();
  if (const auto* const given = std::get_if<Bytes>(&source_)) {
    wide = given->data() + begin * wide_bytes_;
  } else {
    LAKECURVE_RETURN_IF_ERROR(
        key_.ComputeBytes(rows, scratch(), {wide_room_.data(), size * wide_bytes_}));
  }
  for (size_t i = 0; i < size; ++i) head_room_[i] = LoadBigEndian64(wide + i * wide_bytes_);
  wide_keys_ = ColumnView::Fixed(Type::FixedBinary(static_cast<int>(wide_bytes_)), wide, size);
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
