// Reads the keys of a batch a block at a time, whether they are given or must be computed.

#ifndef LAKECURVE_SRC_LAYOUT_BLOCK_KEYS_H_
#define LAKECURVE_SRC_LAYOUT_BLOCK_KEYS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/container/fixed_array.h"
#include "absl/status/status.h"
#include "column/block.h"
#include "lakecurve/key/key.h"
#include "lakecurve/layout/cuts.h"

namespace lakecurve::internal {

inline bool IsWide(const Key& key) { return key.key_bits() > 64; }

// Meant for the stack. Allocates only for keys of over 16 KB.
class BlockKeys {
 public:
  // Fails unless the batch suits the key, and any given keys suit both.
  static absl::Status Check(const Key& key, KeySource source, Batch batch);

  // REQUIRES: Check passes.
  BlockKeys(const Key& key, KeySource source);

  size_t max_rows() const { return max_rows_; }

  // Moves to `rows`, which start at row `begin` of the batch. REQUIRES: 1 to max_rows() rows.
  absl::Status Read(size_t begin, Batch rows);

  // The keys, or the first eight bytes of wide ones.
  std::span<const uint64_t> heads() const { return heads_; }
  // Empty unless they are wide.
  const ColumnView& wide_keys() const { return wide_keys_; }

 private:
  static constexpr size_t kStackBytes = 16 << 10;

  const Key& key_;
  KeySource source_;
  size_t wide_bytes_;  // Of a key; 0 unless it is wide.
  size_t max_rows_;
  std::span<const uint64_t> heads_;
  ColumnView wide_keys_;
  std::array<uint64_t, kBlockRows> head_room_;
  absl::FixedArray<uint8_t, kStackBytes> wide_room_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_LAYOUT_BLOCK_KEYS_H_
