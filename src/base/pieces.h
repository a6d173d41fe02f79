// Work on short strings of unequal sizes, where a mispredicted branch costs more than the bytes. A
// string is covered by a constant number of pieces that overlap instead of passing its end.

#ifndef LAKECURVE_SRC_BASE_PIECES_H_
#define LAKECURVE_SRC_BASE_PIECES_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/bytes.h"

namespace lakecurve::internal {

using WidePiece [[gnu::vector_size(16)]] = int8_t;

// Where piece number `piece` starts, among the six of four bytes that cover 4 to 24 bytes. It is a
// table because g++ turns the minimum into branches.
inline constexpr size_t kMaxQuadBytes = 24;
inline size_t QuadPlace(size_t size, size_t piece) {
  static constexpr auto kPlaces = [] {
    std::array<std::array<uint8_t, 8>, kMaxQuadBytes + 1> places{};
    for (size_t n = 4; n < places.size(); ++n) {
      for (size_t i = 0; i < 6; ++i) places[n][i] = std::min(4 * i, n - 4);
    }
    return places;
  }();
  return piece == 0 ? 0 : kPlaces[size][piece];
}

// The first `size` bytes, up to eight, at the top of a word.
inline uint64_t LoadPrefix(const char* bytes, size_t size) {
  if (size >= 4) [[likely]] {
    const auto four = [&](size_t at) {
      return uint64_t{__builtin_bswap32(Load<uint32_t>(bytes + at))} << (32 - 8 * at);
    };
    return four(0) | four(std::min<size_t>(size, 8) - 4);
  }
  const auto one = [&](size_t at) { return uint64_t{Load<uint8_t>(bytes, at)} << (56 - 8 * at); };
  return size == 0 ? 0 : one(0) | one(size / 2) | one(size - 1);
}

// Calls visit(piece, where it starts) until all of `text` has been seen, some of it twice.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachPiece(std::string_view text, Visit visit) {
  const size_t size = text.size();
  if (size > kMaxQuadBytes) {
    for (size_t first = 0; first < size; first += 64) {
      for (size_t i = 0; i < 4; ++i) {
        const size_t at = std::min(first + i * sizeof(WidePiece), size - sizeof(WidePiece));
        visit(Load<WidePiece>(text.data() + at), at);
      }
    }
  } else if (size >= 4) {
    for (size_t i = 0; i < 6; ++i) {
      const size_t at = QuadPlace(size, i);
      visit(Load<int32_t>(text.data() + at), at);
    }
  } else if (size > 0) {
    for (const size_t at : {size_t{0}, size / 2, size - 1})
      visit(Load<int8_t>(text.data() + at), at);
  }
}

// The OR of pieces of any size.
class PieceUnion {
 public:
  void Add(WidePiece piece) { wide_ |= piece; }
  void Add(uint32_t piece) { narrow_ |= piece; }
  bool any() const { return (narrow_ | Load<uint64_t>(&wide_) | Load<uint64_t>(&wide_, 1)) != 0; }

 private:
  WidePiece wide_ = {};
  uint32_t narrow_ = 0;
};

// Whether `other` begins with `text`. REQUIRES: it is at least as long.
[[gnu::always_inline]] inline bool SameBytes(std::string_view text, const char* other) {
  PieceUnion difference;
  ForEachPiece(text, [&](auto piece, size_t at) {
    difference.Add(piece ^ Load<decltype(piece)>(other + at));
  });
  return !difference.any();
}

// Copies `text`, inverted if `flip` is -1 and not 0.
[[gnu::always_inline]] inline void CopyText(std::string_view text, char* out, int8_t flip = 0) {
  ForEachPiece(text,
               [=](auto piece, size_t at) { Store<decltype(piece)>(piece ^ flip, out + at); });
}

// Copies strings with no branch on their sizes, by moving a constant number of bytes wherever both
// buffers have the room.
class LooseCopier {
 public:
  static constexpr size_t kMaxSpill = 128;

  // `from` holds all the strings, or is empty if no one buffer does.
  LooseCopier(std::string_view from, const char* out_end, size_t mean_size, int8_t flip)
      : size_(std::clamp((mean_size * 5 / 4 / kStep + 1) * kStep, 2 * kStep, kMaxSpill)),
        from_limit_(from.size() < size_ ? 0 : Address(from.data() + from.size()) - size_),
        out_limit_(Address(out_end) - size_),
        flip_(flip) {}

  // Copies `text` and at least kZeros zeros, all flipped, or else returns false. What follows them
  // is left in any state.
  template <size_t kZeros>
  [[gnu::always_inline]] bool Try(std::string_view text, char* out) const {
    if (text.size() > size_ - kZeros || Address(text.data()) > from_limit_ ||
        Address(out) > out_limit_) [[unlikely]] {
      return false;
    }
    const char* const mask = &kMask[kMaxSpill - text.size()];
    const auto copy = [&](size_t at) {
      const auto bytes = Load<WidePiece>(text.data() + at);
      Store((kZeros > 0 ? bytes & Load<WidePiece>(mask + at) : bytes) ^ flip_, out + at);
    };
    copy(0);
    copy(kStep);
    for (size_t at = 2 * kStep; at < size_; at += kStep) copy(at);
    return true;
  }

 private:
  static constexpr size_t kStep = sizeof(WidePiece);
  static constexpr auto kMask = [] {
    std::array<char, 2 * kMaxSpill> mask{};
    std::fill_n(mask.begin(), kMaxSpill, '\xff');
    return mask;
  }();

  static uintptr_t Address(const char* byte) { return reinterpret_cast<uintptr_t>(byte); }

  size_t size_;
  uintptr_t from_limit_;
  uintptr_t out_limit_;
  int8_t flip_;
};

inline bool AnyHoldsZero(std::span<const std::string_view> texts) {
  PieceUnion zeros;
  for (const std::string_view text : texts) {
    ForEachPiece(text, [&]<typename Piece>(Piece piece, size_t) {
      if constexpr (sizeof(Piece) == 4) {  // Warren, Hacker's Delight, 6-1.
        zeros.Add((static_cast<uint32_t>(piece) - 0x01010101) & ~piece & 0x80808080);
      } else {
        zeros.Add(WidePiece() + piece == 0);
      }
    });
  }
  return zeros.any();
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_BASE_PIECES_H_
