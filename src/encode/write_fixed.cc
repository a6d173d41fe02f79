#include "encode/write_fixed.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/pieces.h"
#include "base/vectorized.h"
#include "column/row_list.h"

namespace lakecurve::internal {
namespace {

template <typename Bits>
Bits OrderedFloat(Bits bits) {
  constexpr int kFractionBits = sizeof(Bits) == 8 ? 52 : (sizeof(Bits) == 4 ? 23 : 10);
  constexpr Bits kInfinity = kTopBit<Bits> - (Bits{1} << kFractionBits);
  constexpr Bits kNan = kTopBit<Bits> - (Bits{1} << (kFractionBits - 1));
  const Bits magnitude = bits & ~kTopBit<Bits>;
  const Bits if_negative = 0 - (bits >= kTopBit<Bits> ? Bits{1} : Bits{0});
  return kTopBit<Bits> + (magnitude > kInfinity ? kNan : (magnitude ^ if_negative) - if_negative);
}

// Calls write(row, body, 0 for a null and else -1) after writing each row's marker.
template <typename Write>
void WriteMarked(const FieldFormat& format, const Block& block, FieldPlaces to, Write write) {
  const size_t size = block.size();
  if (!block.has_nulls()) {
#pragma GCC unroll 4
    for (size_t i = 0; i < size; ++i) {
      char* const out = to.base + to.places[i];
      *out = FieldFormat::kValueMarker;
      write(i, out + 1, int8_t{-1});
    }
    return;
  }
  const uint8_t* const nulls = block.nulls();
  const char markers[] = {FieldFormat::kValueMarker, format.null_marker};
  for (size_t i = 0; i < size; ++i) {
    char* const out = to.base + to.places[i];
    const uint8_t null = nulls[i];
    *out = markers[null];
    write(i, out + 1, static_cast<int8_t>(null - 1));
  }
}

// Cuts or pads `value` to `width` bytes.
void WritePadded(std::string_view value, size_t width, int8_t flip, char* out) {
  if (value.size() < width) std::memset(out, flip, width);
  CopyText(value.substr(0, width), out, flip);
}

// Returns values whose bodies are their bits XOR format.flipped_bits(). Those that had to change
// are put in `room`.
template <typename Bits>
const char* OrderedNumbers(const FieldFormat& format, const ColumnView& rows, Block& block,
                           char* room) {
  const char* const values = block.ReadFixed(rows, room);
  const auto reorder = [&](auto order) {
    Vectorized([=, size = block.size()] {
      for (size_t i = 0; i < size; ++i) Store<Bits>(order(Load<Bits>(values, i)), room, i);
    });
    return room;
  };
  if constexpr (sizeof(Bits) > 1) {
    return format.type.is_float() ? reorder([](Bits bits) { return OrderedFloat(bits); }) : values;
  } else {
    return format.type == Type::kBool ? reorder([](Bits bits) { return bits != 0; }) : values;
  }
}

template <typename Bits>
void WriteNumbers(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to) {
  alignas(64) char room[kBlockRows * sizeof(Bits)];
  const char* const values = OrderedNumbers<Bits>(format, rows, block, room);
  const int8_t flip = format.flip;
  const auto change = static_cast<Bits>(format.flipped_bits());
  const auto body = [=](size_t i, int8_t keep) -> Bits {
    return SwapBytes<Bits>(Load<Bits>(values, i) ^ change) & keep;
  };
  if (const size_t width = format.width; width != sizeof(Bits)) {
    return WriteMarked(format, block, to, [=](size_t i, char* out, int8_t keep) {
      const Bits bits = body(i, keep);
      std::memset(out, flip & keep, width);
      std::memcpy(out, &bits, std::min(width, sizeof(bits)));
    });
  }
  WriteMarked(format, block, to,
              [=](size_t i, char* out, int8_t keep) { Store(body(i, keep), out); });
}

void WriteBytes(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to) {
  block.Read(rows);
  const std::string_view* const values = block.bytes().data();
  if (format.type_bytes == sizeof(WidePiece) && format.width == sizeof(WidePiece)) {
    return WriteMarked(
        format, block, to, [=, flip = format.flip](size_t i, char* out, int8_t keep) {
          Store(keep == 0 ? WidePiece() : Load<WidePiece>(values[i].data()) ^ flip, out);
        });
  }
  WriteMarked(format, block, to, [=](size_t i, char* out, int8_t keep) {
    const int8_t flip = format.flip & keep;
    WritePadded(values[i], format.width, flip, out);
    if (format.length_bytes == 0) return;
    const size_t length = std::min(values[i].size(), format.width + 1) ^ static_cast<size_t>(flip);
    if (format.length_bytes == 2) out[format.width] = static_cast<char>(length >> 8);
    out[format.width + format.length_bytes - 1] = static_cast<char>(length);
  });
}

}  // namespace

void WriteFixed(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to) {
  if (format.type == Type::kNull) {
    for (size_t i = 0; i < rows.size(); ++i) {
      to.base[to.places[i]] = format.null_marker;
      std::memset(to.base + to.places[i] + 1, 0, format.width);
    }
  } else if (HasOrdinals(format.type)) {
    WithBitsOfSize(format.type_bytes,
                   [&]<typename Bits>(Bits) { WriteNumbers<Bits>(format, rows, block, to); });
  } else {
    WriteBytes(format, rows, block, to);
  }
}

void WriteShuffled(const RowShuffle& shuffle, std::span<const FieldFormat> formats, Batch batch,
                   size_t begin, size_t count, Block& block, char* out) {
  // Each field has a byte a row of this for its nulls, and then room for its values.
  alignas(64) char room[RowShuffle::kMaxRowBytes * kBlockRows];
  const char* numbers[RowShuffle::kMaxRowBytes / 2] = {};
  uint64_t with_nulls = 0;
  for (size_t c = 0, skip = 0; c < formats.size(); skip += formats[c++].min_size()) {
    char* const nulls = room + skip * kBlockRows;
    numbers[c] = WithBitsOfSize(formats[c].width, [&]<typename Bits>(Bits) {
      return OrderedNumbers<Bits>(formats[c], batch[c].Slice(begin, count), block,
                                  nulls + kBlockRows);
    });
    if (!block.has_nulls()) continue;
    std::memcpy(nulls, block.nulls(), count);
    with_nulls |= uint64_t{1} << c;
  }
  shuffle.Write(ActiveCpuTarget(), numbers, count, out);
  const size_t row_bytes = shuffle.chunks.size();
  for (size_t c = 0, skip = 0; with_nulls >> c != 0; skip += formats[c++].min_size()) {
    if ((with_nulls >> c & 1) == 0) continue;
    WithBitsOfSize(formats[c].width, [&, marker = formats[c].null_marker](auto zero) {
      for (const size_t row :
           RowList(count, [&](size_t i) { return room[skip * kBlockRows + i]; })) {
        out[row * row_bytes + skip] = marker;
        Store(zero, out + row * row_bytes + skip + 1);
      }
    });
  }
}

}  // namespace lakecurve::internal
