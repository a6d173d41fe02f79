#include "encode/write_field.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/bytes.h"
#include "base/pieces.h"
#include "base/vectorized.h"
#include "column/row_list.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kTerminatorBytes = FieldFormat::kTerminatorBytes;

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
const char* ReadNumbers(const FieldFormat& format, const ColumnView& rows, Block& block,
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
  const char* const values = ReadNumbers<Bits>(format, rows, block, room);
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

// Text seldom has a zero, so most blocks need no escaping. One scan of their buffer tells, unless
// the rows are scattered over it. It may say yes for bytes that are in no row.
template <typename Texts>
bool MayHoldZero(const Block& block, Texts texts) {
  constexpr size_t kBytesScannedForOneRow = 64;
  const std::string_view buffer = block.buffer();
  if constexpr (std::is_same_v<Texts, std::span<const std::string_view>>) {
    if (buffer.empty() || buffer.size() > kBytesScannedForOneRow * texts.size()) {
      return AnyHoldsZero(texts);
    }
  }
  return buffer.find('\0') != std::string_view::npos;
}

size_t CountZeros(std::string_view text) { return std::ranges::count(text, '\0'); }

// Returns Vectorized(loops) for loops(keep), where keep(i) is 0 for a null row and else all ones.
template <typename Loops>
auto WithNullMasks(const Block& block, Loops loops) {
  if (!block.has_nulls()) return Vectorized([=] { return loops([](size_t) { return SIZE_MAX; }); });
  return Vectorized(
      [=, nulls = block.nulls()] { return loops([=](size_t i) { return size_t{nulls[i]} - 1; }); });
}

// size_of(i) is row i's size once escaped.
template <typename SizeOf>
bool FindNextPlaces(const Block& block, const size_t* places, EscapedRoom room, SizeOf size_of) {
  const size_t excess = WithNullMasks(block, [=, count = block.size()](auto keep) {
    size_t excess = 0;
    for (size_t i = 0; i < count; ++i) {
      const size_t next = room.next_places[i] =
          places[i] + ((size_of(i) + kTerminatorBytes) & keep(i));
      excess |= Excess(next, room.ends[i], room.reserved);
    }
    return excess;
  });
  return room.must_fill ? excess == 0 : excess < kSignBit;
}

// write(text, whether it is a value, out) writes a value's text and terminator.
template <typename Texts, typename Write>
void WriteTexts(const FieldFormat& format, const Block& block, Texts texts, FieldPlaces to,
                Write write) {
  const char null_marker = format.null_marker;
  WithNullMasks(block, [=, count = block.size()](auto keep) {
    for (size_t i = 0; i < count; ++i) {
      const size_t mask = keep(i);
      char* const out = to.base + to.places[i];
      write({texts[i].data(), texts[i].size() & mask}, mask != 0, out + 1);
      *out = static_cast<char>((FieldFormat::kValueMarker & mask) | (null_marker & ~mask));
    }
  });
}

bool WriteWithEscapes(const FieldFormat& format, const ColumnView& rows, Block& block,
                      FieldPlaces to, const EscapedRoom& room) {
  block.Read(rows);
  const std::span<const std::string_view> texts = block.bytes();
  if (!FindNextPlaces(block, to.places, room,
                      [=](size_t i) { return texts[i].size() + CountZeros(texts[i]); })) {
    return false;
  }
  WriteTexts(format, block, texts, to,
             [flip = format.flip](std::string_view text, bool is_value, char* out) {
               for (const char byte : text) {
                 out[0] = static_cast<char>(byte ^ flip);
                 out[1] = static_cast<char>(~flip);  // Overwritten unless the byte is zero.
                 out += byte == 0 ? 2 : 1;
               }
               if (is_value) Store<int16_t>(flip, out);
             });
  return true;
}

}  // namespace

void AddBodySizes(const ColumnView& rows, Block& block, size_t* sizes) {
  const bool may_hold_zero = block.WithTexts(rows, [&](auto texts) {
    WithNullMasks(block, [=, count = block.size()](auto keep) {
      for (size_t i = 0; i < count; ++i) sizes[i] += (texts[i].size() + kTerminatorBytes) & keep(i);
    });
    return MayHoldZero(block, texts);
  });
  if (!may_hold_zero) return;
  block.Read(rows);
  for (size_t i = 0; i < block.size(); ++i) sizes[i] += CountZeros(block.bytes()[i]);
}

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
      return ReadNumbers<Bits>(formats[c], batch[c].Slice(begin, count), block, nulls + kBlockRows);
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

bool WriteEscaped(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to,
                  const EscapedRoom& room) {
  const int8_t flip = format.flip;
  return block.WithTexts(rows, [&](auto texts) {
    if (MayHoldZero(block, texts)) return WriteWithEscapes(format, rows, block, to, room);
    if (!FindNextPlaces(block, to.places, room, [=](size_t i) { return texts[i].size(); }))
      return false;
    const auto write_exactly = [=](std::string_view text, bool is_value, char* out) {
      CopyText(text, out, flip);
      if (is_value) Store<int16_t>(flip, out + text.size());
    };
    if (room.spill_end == nullptr || block.buffer().empty()) {
      WriteTexts(format, block, texts, to, write_exactly);
      return true;
    }
    const size_t mean_size =
        (room.ends[rows.size() - 1] - to.places[0]) / rows.size() - room.reserved;
    const LooseCopier copier(block.buffer(), room.spill_end, mean_size, flip);
    WriteTexts(format, block, texts, to, [=](std::string_view text, bool is_value, char* out) {
      if (!copier.Try<kTerminatorBytes>(text, out)) write_exactly(text, is_value, out);
    });
    return true;
  });
}

}  // namespace lakecurve::internal
