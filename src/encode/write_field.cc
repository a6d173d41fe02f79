#include "encode/write_field.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/bytes.h"
#include "base/pieces.h"
#include "base/vectorized.h"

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
void WriteMarked(const FieldFormat& format, const Block& block, char* base, const size_t* places,
                 Write write) {
  const size_t size = block.size();
  if (!block.has_nulls()) {
#pragma GCC unroll 4
    for (size_t i = 0; i < size; ++i) {
      char* const out = base + places[i];
      *out = FieldFormat::kValueMarker;
      write(i, out + 1, int8_t{-1});
    }
    return;
  }
  const uint8_t* const nulls = block.nulls();
  const char markers[] = {FieldFormat::kValueMarker, format.null_marker};
  for (size_t i = 0; i < size; ++i) {
    char* const out = base + places[i];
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

template <typename Bits>
void WriteNumbers(const FieldFormat& format, const ColumnView& rows, Block& block, char* base,
                  const size_t* places) {
  const char* values = block.ReadFixed(rows);
  Bits ordered[kBlockRows];
  const auto reorder = [&](auto order) {
    Vectorized([=, size = block.size(), out = &ordered[0]] {
      for (size_t i = 0; i < size; ++i) out[i] = order(Load<Bits>(values, i));
    });
    values = reinterpret_cast<const char*>(ordered);
  };
  if constexpr (sizeof(Bits) > 1) {
    if (format.type.is_float()) reorder([](Bits bits) { return OrderedFloat(bits); });
  } else if (format.type == Type::kBool) {
    reorder([](Bits bits) { return bits != 0; });
  }

  const int8_t flip = format.flip;
  const Bits change = (HasSignedOrdinals(format.type) ? kTopBit<Bits> : 0) ^ static_cast<Bits>(flip);
  const auto body = [=](size_t i, int8_t keep) -> Bits {
    return SwapBytes<Bits>(Load<Bits>(values, i) ^ change) & keep;
  };
  if (const size_t width = format.width; width != sizeof(Bits)) {
    return WriteMarked(format, block, base, places, [=](size_t i, char* out, int8_t keep) {
      const Bits bits = body(i, keep);
      std::memset(out, flip & keep, width);
      std::memcpy(out, &bits, std::min(width, sizeof(bits)));
    });
  }
  WriteMarked(format, block, base, places, [=](size_t i, char* out, int8_t keep) {
    const Bits bits = body(i, keep);
    std::memcpy(out, &bits, sizeof(bits));
  });
}

void WriteBytes(const FieldFormat& format, const ColumnView& rows, Block& block, char* base,
                const size_t* places) {
  block.Read(rows);
  const std::string_view* const values = block.bytes().data();
  if (format.type_bytes == sizeof(WidePiece) && format.width == sizeof(WidePiece)) {
    return WriteMarked(format, block, base, places, [=, flip = format.flip](size_t i, char* out, int8_t keep) {
      const WidePiece body = keep == 0 ? WidePiece() : Load<WidePiece>(values[i].data()) ^ flip;
      std::memcpy(out, &body, sizeof(body));
    });
  }
  WriteMarked(format, block, base, places, [=](size_t i, char* out, int8_t keep) {
    const int8_t flip = format.flip & keep;
    WritePadded(values[i], format.width, flip, out);
    if (format.length_bytes == 0) return;
    const size_t length = std::min(values[i].size(), format.width + 1) ^ static_cast<size_t>(flip);
    if (format.length_bytes == 2) out[format.width] = static_cast<char>(length >> 8);
    out[format.width + format.length_bytes - 1] = static_cast<char>(length);
  });
}

// Text seldom has a zero, so most blocks need no escaping. It may say yes for bytes between rows.
bool MayHoldZero(const Block& block) {
  constexpr size_t kBytesScannedForOneRow = 128;
  const std::string_view buffer = block.buffer();
  if (buffer.empty() || buffer.size() > kBytesScannedForOneRow * block.size()) {
    return AnyHoldsZero(block.bytes());
  }
  return buffer.find('\0') != std::string_view::npos;
}

size_t CountZeros(std::string_view text) { return std::ranges::count(text, '\0'); }

// write(text, out) writes size_of(text) bytes.
template <bool kHasNulls, typename SizeOf, typename Write>
bool WriteTerminated(const FieldFormat& format, const Block& block, const EscapedOutput output,
                     SizeOf size_of, Write write) {
  const std::span<const std::string_view> texts = block.bytes();
  const uint8_t* const nulls = block.nulls();
  const char markers[] = {FieldFormat::kValueMarker, format.null_marker};
  const int16_t terminator = format.flip;
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::string_view text = texts[i];
    const size_t null = kHasNulls ? nulls[i] : 0;
    const size_t place = output.places[i];
    const size_t next_place = place + size_of(text) + kTerminatorBytes * (1 - null);
    if (next_place + output.reserved > output.ends[i]) return false;
    output.next_places[i] = next_place;
    char* const out = output.base + place;
    write(text, out + 1);
    if constexpr (kHasNulls) {
      // A null has only the place of its marker, so both bytes go there.
      output.base[next_place + null - 1] = output.base[next_place] = static_cast<char>(terminator);
    } else {
      std::memcpy(output.base + next_place - 1, &terminator, kTerminatorBytes);
    }
    *out = markers[null];
  }
  return true;
}

}  // namespace

void AddBodySizes(const ColumnView& rows, Block& block, size_t* sizes) {
  block.Read(rows);
  const std::span<const std::string_view> texts = block.bytes();
  Vectorized([=, nulls = block.nulls_if_any()] {
    for (size_t i = 0; i < texts.size(); ++i) sizes[i] += texts[i].size() + kTerminatorBytes;
    if (nulls == nullptr) return;
    for (size_t i = 0; i < texts.size(); ++i) sizes[i] -= kTerminatorBytes * nulls[i];
  });
  if (!MayHoldZero(block)) return;
  for (size_t i = 0; i < texts.size(); ++i) sizes[i] += CountZeros(texts[i]);
}

void WriteFixed(const FieldFormat& format, const ColumnView& rows, Block& block, char* base,
                const size_t* places) {
  if (format.type == Type::kNull) {
    for (size_t i = 0; i < rows.size(); ++i) {
      base[places[i]] = format.null_marker;
      std::memset(base + places[i] + 1, 0, format.width);
    }
  } else if (HasOrdinals(format.type)) {
    WithBitsOfSize(format.type_bytes, [&]<typename Bits>(Bits) {
      WriteNumbers<Bits>(format, rows, block, base, places);
    });
  } else {
    WriteBytes(format, rows, block, base, places);
  }
}

bool WriteEscaped(const FieldFormat& format, const ColumnView& rows, Block& block,
                  const EscapedOutput& output) {
  block.Read(rows);
  const auto write_all = [&](auto size_of, auto write) {
    return block.has_nulls() ? WriteTerminated<true>(format, block, output, size_of, write)
                             : WriteTerminated<false>(format, block, output, size_of, write);
  };
  const int8_t flip = format.flip;
  if (MayHoldZero(block)) {
    return write_all([](std::string_view text) { return text.size() + CountZeros(text); },
                     [=](std::string_view text, char* out) {
                       for (const char byte : text) {  // The terminator covers a last spare byte.
                         out[0] = static_cast<char>(byte ^ flip);
                         out[1] = static_cast<char>(~flip);
                         out += byte == 0 ? 2 : 1;
                       }
                     });
  }
  const auto size_of = [](std::string_view text) { return text.size(); };
  if (output.spill_end == nullptr || block.buffer().empty()) {
    return write_all(size_of, [=](std::string_view text, char* out) { CopyText(text, out, flip); });
  }
  const size_t mean_size = (output.ends[rows.size() - 1] - output.places[0]) / rows.size() - output.reserved;
  return write_all(size_of, LooseCopier(block.buffer(), output.spill_end, mean_size, flip));
}

}  // namespace lakecurve::internal
