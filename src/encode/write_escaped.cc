#include "encode/write_escaped.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/bytes.h"
#include "base/pieces.h"
#include "base/vectorized.h"

namespace lakecurve::internal {
namespace {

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

// write(text, whether it is a value, out) writes a value's text and terminator. A null's text may
// be anything.
template <typename Texts, typename Write>
void WriteTexts(const FieldFormat& format, const Block& block, Texts texts, FieldPlaces to,
                Write write) {
  const char markers[] = {FieldFormat::kValueMarker, format.null_marker};
  WithNullMasks(block, [=, count = block.size()](auto keep) {
    for (size_t i = 0; i < count; ++i) {
      const size_t is_null = keep(i) + 1;
      char* const out = to.base + to.places[i];
      write(texts[i], is_null == 0, out + 1);
      *out = markers[is_null];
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

bool WriteEscaped(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to,
                  const EscapedRoom& room) {
  const int8_t flip = format.flip;
  return block.WithTexts(rows, [&](auto texts) {
    if (MayHoldZero(block, texts)) return WriteWithEscapes(format, rows, block, to, room);
    if (!FindNextPlaces(block, to.places, room, [=](size_t i) { return texts[i].size(); })) {
      return false;
    }
    const auto write_exactly = [=](std::string_view text, bool is_value, char* out) {
      if (!is_value) return;
      CopyText(text, out, flip);
      Store<int16_t>(flip, out + text.size());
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
