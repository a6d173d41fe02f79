// Turns rows into bytes that memcmp orders as ORDER BY would, and back.

#ifndef LAKECURVE_ENCODE_ROW_ENCODER_H_
#define LAKECURVE_ENCODE_ROW_ENCODER_H_

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/column.h"
#include "lakecurve/column/view.h"

namespace lakecurve {

struct SortField {
  Type type;
  bool descending = false;
  bool nulls_last = false;  // Whatever the direction.

  // If not 0, the value's bytes are cut or padded to this many, at most 65,534. Values that differ
  // only past the cut then tie.
  size_t fixed_width = 0;
};

// The bytes depend only on the fields and the values, and never change between releases; see
// docs/stored-formats.md. No row's bytes are a prefix of another's. Immutable and cheap to copy.
//
//   absl::StatusOr<RowEncoder> encoder = RowEncoder::Create({{Type::kString}, {Type::kInt32}});
//   std::vector<size_t> offsets(row_count + 1);
//   encoder->Measure(batch, offsets);
//   std::string bytes(offsets.back(), '\0');
//   encoder->Encode(batch, offsets, bytes);  // Row i is bytes[offsets[i], offsets[i + 1]).
class LAKECURVE_EXPORT RowEncoder {
 public:
  // Fails unless there is at least one field and all are valid.
  static absl::StatusOr<RowEncoder> Create(const std::vector<SortField>& fields);

  // Fills `offsets`, one longer than the batch, with where each row will start and the last end.
  // The batch has a column of each field's type. Does not allocate.
  absl::Status Measure(Batch batch, std::span<size_t> offsets) const;

  // Writes the rows at the offsets that Measure gave for this batch, and fails on any others. Does
  // not allocate, and uses up to 80 KB of stack.
  absl::Status Encode(Batch batch, std::span<const size_t> offsets, std::span<char> bytes) const;

  // The inverse, as a column for each field. Zeros come back positive, NaNs as one NaN, and cut
  // strings as their prefix. Fails on malformed bytes, or if fixed_width cuts any other type.
  absl::StatusOr<std::vector<Column>> Decode(
      std::span<const std::string_view> rows,
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const;

  // The size of every row, unless a string or binary field has no fixed_width.
  std::optional<size_t> row_bytes() const;

 private:
  struct State;

  explicit RowEncoder(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace lakecurve

#endif  // LAKECURVE_ENCODE_ROW_ENCODER_H_
