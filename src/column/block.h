// Reads any ColumnView a block at a time, in the comparable forms of ordinal.h. Nothing here
// allocates.

#ifndef LAKECURVE_SRC_COLUMN_BLOCK_H_
#define LAKECURVE_SRC_COLUMN_BLOCK_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "base/vectorized.h"
#include "column/ordinal.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/view.h"

namespace lakecurve::internal {

class ColumnAccess {
 public:
  static const ColumnStorage& storage(const ColumnView& view) { return view.storage_; }
  static ColumnView Make(Type type, const ColumnStorage& storage) {
    ColumnView view;
    view.type_ = type;
    view.storage_ = storage;
    return view;
  }
};

// Few enough rows to stay in L1, and enough for one pass of a bit-sliced AVX-512 kernel.
inline constexpr size_t kBlockRows = 512;

// Room for a view of each row. Left uninitialised, so that it costs nothing to make.
union BlockViews {
  BlockViews() {}
  std::string_view views[kBlockRows];
};

// Strings where they lie: row i is between offsets i and i + 1.
template <typename Offset>
class OffsetTexts {
 public:
  // Arrow needs no buffer for empty strings.
  OffsetTexts(const ColumnStorage& storage, size_t first_slot)
      : bytes_(storage.bytes == nullptr ? "" : static_cast<const char*>(storage.bytes)),
        offsets_(static_cast<const char*>(storage.values) + first_slot * sizeof(Offset)) {}

  Offset offset(size_t i) const { return Load<Offset>(offsets_, i); }
  std::string_view Between(Offset begin, Offset end) const { return {bytes_ + begin, end - begin}; }
  std::string_view operator[](size_t row) const { return Between(offset(row), offset(row + 1)); }

 private:
  const char* bytes_;
  const char* offsets_;
};

// Up to kBlockRows rows of one column. About 32 KB; it may live on the stack.
//
//   Block block;
//   ForEachBlock(column, [&](size_t begin, const ColumnView& rows) {
//     block.Read(rows);
//     for (size_t i = 0; i < block.size(); ++i) {
//       if (!block.is_null(i)) Use(begin + i, block.ordinals()[i]);
//     }
//   });
class LAKECURVE_EXPORT Block {
 public:
  // Fills ordinals() if HasOrdinals(rows.type()), else bytes(). REQUIRES: at most kBlockRows rows.
  void Read(const ColumnView& rows);

  // Fills bytes() with the values as they lie in memory, for copying. A bool is one byte.
  void ReadRaw(const ColumnView& rows);

  // Returns the values of a fixed-width type side by side, as ColumnView::Fixed takes them: in
  // place if they lie so, and otherwise in `room`. A null holds anything.
  const char* ReadFixed(const ColumnView& rows, char* room);

  // Returns use(texts), where texts[i] is row i of a string or binary column. That is an
  // OffsetTexts if the rows lie end to end, and then a null may hold anything; else it is bytes().
  template <typename Use>
  auto WithTexts(const ColumnView& rows, Use use) {
    const ColumnStorage& storage = ColumnAccess::storage(rows);
    if (storage.kind == ColumnStorage::kOffsets32 && LocateInPlace<uint32_t>(storage)) {
      return use(OffsetTexts<uint32_t>(storage, storage.offset));
    }
    if (storage.kind == ColumnStorage::kOffsets64 && LocateInPlace<uint64_t>(storage)) {
      return use(OffsetTexts<uint64_t>(storage, storage.offset));
    }
    ReadRaw(rows);
    return use(bytes());
  }

  size_t size() const { return size_; }
  bool has_nulls() const { return has_nulls_; }
  bool is_null(size_t row) const { return has_nulls_ && nulls_[row] != 0; }
  // 1 for a null, else 0. Filled only if has_nulls().
  const uint8_t* nulls() const { return nulls_; }
  const uint8_t* nulls_if_any() const { return has_nulls_ ? nulls_ : nullptr; }

  // Sets the results of the null rows.
  template <typename T>
  void FillNulls(T value, T* results) const {
    if (!has_nulls_) return;
    Vectorized([=, size = size_, nulls = nulls()] {
      for (size_t i = 0; i < size; ++i) results[i] ^= (results[i] ^ value) & (0 - T{nulls[i]});
    });
  }

  // A null reads as 0 or as empty.
  std::span<const uint64_t> ordinals() const { return {ordinals_, size_}; }
  std::span<const std::string_view> bytes() const { return {bytes_.views, size_}; }

  // If all of bytes() point into one buffer, the part of it from the first value to the last.
  // Otherwise empty.
  std::string_view buffer() const { return buffer_; }

 private:
  const ColumnStorage& Locate(const ColumnStorage& storage);
  void FollowCodes(const ColumnStorage& codes);
  void MarkNulls(const ColumnStorage& storage);
  void MarkInvalid(const void* bitmap, size_t first_slot, ptrdiff_t shift);
  void StartNulls();
  template <typename Reader>
  void Gather(const ColumnStorage& storage, Reader read);
  template <typename Reader>
  void GatherSlices(const ColumnStorage& storage, Reader read);
  template <typename Offset>
  void SliceByOffsets(const ColumnStorage& storage);
  template <typename Offset>
  bool LocateInPlace(const ColumnStorage& storage);
  void ResizeDecimals(const ColumnStorage& storage, size_t width, char* room);
  void ReadIntegers(bool is_signed, const ColumnStorage& storage);
  void ReadOrdinals(Type type, const ColumnStorage& storage);
  void ReadSlices(const ColumnStorage& storage);
  void ReadLongDecimals(const ColumnView& rows);

  size_t size_ = 0;
  bool has_nulls_ = false;
  bool dense_ = false;  // The rows are consecutive slots, and slots_ is not filled.
  std::string_view buffer_;
  alignas(64) uint64_t ordinals_[kBlockRows];
  BlockViews bytes_;
  size_t slots_[kBlockRows];
  uint8_t nulls_[kBlockRows];
  char decimals_[kBlockRows * 32];
};

// Calls visit(first row, slice) for each run of up to kBlockRows rows.
template <typename Visit>
void ForEachBlock(const ColumnView& column, Visit visit) {
  for (size_t begin = 0; begin < column.size(); begin += kBlockRows) {
    visit(begin, column.Slice(begin, std::min(kBlockRows, column.size() - begin)));
  }
}

// Copies a little-endian two's-complement integer into `width` bytes, extending its sign.
void ResizeInteger(std::string_view bytes, size_t width, void* out);

// ColumnView::Select without its allocation for a view that has a selection already.
// Borrows `rows`, and `composed`, of the same length, in which it may build the joint selection.
LAKECURVE_EXPORT ColumnView Reselect(const ColumnView& column, std::span<const uint32_t> rows,
                                     std::span<uint32_t> composed);

// The two halves of a dictionary column. The codes are unsigned, and may be out of range.
struct DictionaryParts {
  ColumnView codes;
  ColumnView entries;
};
LAKECURVE_EXPORT std::optional<DictionaryParts> SplitDictionary(const ColumnView& column);

// The columns' common length (0 with no columns), or an error if they differ.
LAKECURVE_EXPORT absl::StatusOr<size_t> RowCount(Batch batch);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_BLOCK_H_
