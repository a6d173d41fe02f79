// Work on short strings of unequal sizes, where a mispredicted branch costs more than the bytes. A
// string is covered by a constant number of pieces that overlap instead of passing its end.

#ifndef LAKECURVE_SRC_BASE_PIECES_H_
#define LAKECURVE_SRC_BASE_PIECES_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/bytes.h"

namespace lakecurve::internal {

using WidePiece [[gnu::vector_size(16)]] = int8_t;

// Calls visit(piece, where it starts) until all of `text` has been seen, some of it twice.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachPiece(std::string_view text, Visit visit) {
  const size_t size = text.size();
  const auto cover = [&]<typename Piece>(Piece, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const size_t at = std::min(i * sizeof(Piece), size - sizeof(Piece));
      visit(Load<Piece>(text.data() + at), at);
    }
  };
  if (size > 64) return cover(WidePiece(), (size + 63) / 64 * 4);
  if (size > 24) return cover(WidePiece(), 4);
  if (size >= 4) return cover(int32_t(), 6);
  if (size >= 1) return cover(int8_t(), 3);
}

// Copies `text`, inverted if `flip` is -1 and not 0.
[[gnu::always_inline]] inline void CopyText(std::string_view text, char* out, int8_t flip = 0) {
  ForEachPiece(text, [=](auto piece, size_t at) {
    piece ^= flip;
    std::memcpy(out + at, &piece, sizeof(piece));
  });
}

// Copies strings with no branch on their sizes, by moving a constant number of bytes wherever both
// buffers have the room. What follows a string's place is left in any state.
class LooseCopier {
 public:
  static constexpr size_t kMaxSpill = 128;

  // `from` holds all the strings, or is empty if no one buffer does, which makes every copy exact.
  LooseCopier(std::string_view from, const char* out_end, size_t mean_size, int8_t flip)
      : size_(std::min(kMaxSpill, (mean_size * 5 / 4 / 32 + 1) * 32)),
        from_limit_(from.size() < size_ ? 0 : Address(from.data() + from.size()) - size_),
        out_limit_(Address(out_end) - size_),
        flip_(flip) {}

  [[gnu::always_inline]] void operator()(std::string_view text, char* out) const {
    if (text.size() > size_ || Address(text.data()) > from_limit_ || Address(out) > out_limit_)
        [[unlikely]] {
      return CopyText(text, out, flip_);
    }
    size_t at = 0;
    do {
      const WidePiece pieces[] = {Load<WidePiece>(text.data() + at) ^ flip_,
                                  Load<WidePiece>(text.data() + at, 1) ^ flip_};
      std::memcpy(out + at, &pieces[0], sizeof(WidePiece));
      std::memcpy(out + at + sizeof(WidePiece), &pieces[1], sizeof(WidePiece));
      at += sizeof(pieces);
    } while (at < size_);
  }

 private:
  static uintptr_t Address(const char* byte) { return reinterpret_cast<uintptr_t>(byte); }

  size_t size_;
  uintptr_t from_limit_;
  uintptr_t out_limit_;
  int8_t flip_;
};

inline bool AnyHoldsZero(std::span<const std::string_view> texts) {
  WidePiece wide_zeros = {};
  uint32_t zeros = 0;
  for (const std::string_view text : texts) {
    ForEachPiece(text, [&]<typename Piece>(Piece piece, size_t) {
      if constexpr (std::is_same_v<Piece, WidePiece>) {
        wide_zeros |= piece == 0;
      } else if constexpr (sizeof(Piece) == 1) {
        zeros |= piece == 0 ? 0x80 : 0;
      } else {
        zeros |= (static_cast<uint32_t>(piece) - 0x01010101) & ~piece;  // Hacker's Delight, 6-1.
      }
    });
  }
  return ((zeros & 0x80808080) | Load<uint64_t>(&wide_zeros) | Load<uint64_t>(&wide_zeros, 1)) != 0;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_BASE_PIECES_H_
