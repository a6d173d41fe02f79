#include "encode/read_field.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "base/bytes.h"
#include "base/pieces.h"
#include "base/vectorized.h"
#include "column/writer.h"

namespace lakecurve::internal {
namespace {

using BadRow = std::optional<size_t>;

class Markers {
 public:
  BadRow Read(const FieldFormat& format, const UnreadRows& rows) {
    const size_t count = rows.count;
    const size_t skip = rows.skip;
    char markers[kBlockRows];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) markers[i] = rows.starts[i][skip];
    const char null_marker = format.null_marker;
    const char value_marker = format.type == Type::kNull ? null_marker : FieldFormat::kValueMarker;
    const auto is_bad = [=](char marker) {
      return marker != null_marker && marker != value_marker;
    };
    uint8_t any_bad = 0;
    uint8_t any_null = 0;
    for (size_t i = 0; i < count; ++i) {
      any_null |= is_null_[i] = markers[i] == null_marker;
      any_bad |= is_bad(markers[i]);
    }
    any_null_ = any_null != 0;
    if (any_bad == 0) return std::nullopt;
    return std::find_if(markers, markers + count, is_bad) - markers;
  }

  const uint8_t* is_null() const { return is_null_; }
  const uint8_t* nulls_if_any() const { return any_null_ ? is_null_ : nullptr; }

 private:
  bool any_null_ = false;
  uint8_t is_null_[kBlockRows];
};

template <typename Bits>
void ReadNumbers(const FieldFormat& format, const UnreadRows& rows, const uint8_t* nulls,
                 char* out) {
  const size_t count = rows.count;
  const size_t skip = rows.skip + 1;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) Store(Load<Bits>(rows.starts[i] + skip), out, i);

  const bool is_float = format.type.is_float();
  const Bits change = format.flipped_bits() ^ (is_float ? kTopBit<Bits> : 0);
  Vectorized([=] {
    for (size_t i = 0; i < count; ++i) {
      const Bits bits = SwapBytes(Load<Bits>(out, i)) ^ change;
      Store<Bits>(is_float && bits >= kTopBit<Bits> ? kTopBit<Bits> - bits : bits, out, i);
    }
    if (nulls == nullptr) return;
    for (size_t i = 0; i < count; ++i)
      Store<Bits>(Load<Bits>(out, i) & (Bits{nulls[i]} - 1), out, i);
  });
}

// UUIDs, fixed binaries and long decimals.
void ReadFixedBytes(const FieldFormat& format, const UnreadRows& rows, const uint8_t* is_null,
                    char* out) {
  const size_t size = format.type_bytes;
  const int8_t flip = format.flip;
  const bool is_decimal = format.type.id() == Type::kDecimal;
  for (size_t i = 0; i < rows.count; ++i, out += size) {
    const char* const body = rows.starts[i] + rows.skip + 1;
    if (is_null[i] != 0) {
      std::memset(out, 0, size);
    } else if (!is_decimal) {
      CopyText({body, size}, out, flip);
    } else {
      for (size_t at = 0; at < size; at += 8) {
        const uint64_t word = LoadBigEndian64(body + at) ^ flip ^ (at == 0 ? kSignBit : 0);
        Store(word, out + size - 8 - at);
      }
    }
  }
}

// Returns the bytes of the draft.
std::string_view CopyTexts(const FieldFormat& format, const UnreadRows& rows,
                           std::span<const std::string_view> texts, Column& column) {
  constexpr size_t kSpill = LooseCopier::kMaxSpill;
  const std::span<char> bytes = ColumnWriter(column).DraftTexts(texts, kSpill);
  const int8_t flip = format.flip;
  const LooseCopier copy(rows.buffer, bytes.data() + bytes.size() + kSpill,
                         bytes.size() / texts.size(), flip);
  Vectorized([=] {
    char* to = bytes.data();
    for (const std::string_view text : texts) {
      if (!copy.Try<0>(text, to)) CopyText(text, to, flip);
      to += text.size();
    }
  });
  return {bytes.data(), bytes.size()};
}

BadRow ReadPadded(const FieldFormat& format, const UnreadRows& rows, const Markers& markers,
                  Column& column) {
  BlockViews texts;
  for (size_t i = 0; i < rows.count; ++i) {
    const char* const body = rows.starts[i] + rows.skip + 1;
    size_t size = 0;
    for (size_t at = 0; at < format.length_bytes && markers.is_null()[i] == 0; ++at) {
      size = size << 8 | static_cast<uint8_t>(body[format.width + at] ^ format.flip);
    }
    if (size > format.width + 1) return i;
    texts.views[i] = {body, std::min(size, format.width)};
  }
  CopyTexts(format, rows, {texts.views, rows.count}, column);
  return std::nullopt;
}

// The last escaped field takes all the spare bytes, so its strings need no scan, unless the result
// turns out to hold a zero. Returns false, having changed nothing, if that or anything is amiss.
bool TryReadRest(const FieldFormat& format, UnreadRows& rows, const Markers& markers,
                 Column& column) {
  const size_t count = rows.count;
  const size_t skip = rows.skip + 1;
  const uint8_t* const is_null = markers.is_null();
  BlockViews texts;
  uint8_t amiss = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t keep = size_t{is_null[i]} - 1;
    const size_t spare = rows.spare[i];
    const size_t size = spare - (kTerminatorBytes & keep);
    if (size > (spare & keep)) return false;
    const char* const body = rows.starts[i] + skip;
    // For a null, both of these are its marker.
    const char* const last = body + spare - 1;
    amiss |= ((*last ^ format.flip) | (last[static_cast<ptrdiff_t>(keep)] ^ format.flip)) & keep;
    texts.views[i] = {body, size};
  }
  if (amiss != 0) return false;
  if (CopyTexts(format, rows, {texts.views, count}, column).find('\0') != std::string_view::npos) {
    return false;
  }
  for (size_t i = 0; i < count; ++i) rows.starts[i] += std::exchange(rows.spare[i], 0);
  return true;
}

BadRow ReadEscaped(const FieldFormat& format, UnreadRows& rows, const Markers& markers,
                   Column& column) {
  const auto zero = static_cast<char>(format.flip);
  BlockViews texts;  // Where each begins, and its size once unescaped.
  bool any_escape = false;
  for (size_t i = 0; i < rows.count; ++i) {
    const std::string_view room(rows.starts[i] + rows.skip + 1, rows.spare[i]);
    size_t end = 0;
    size_t size = 0;
    for (bool more = markers.is_null()[i] == 0; more;) {
      const size_t found = room.find(zero, end);
      if (found == std::string_view::npos || found + 1 == room.size()) return i;
      more = room[found + 1] != zero;
      if (more && room[found + 1] != static_cast<char>(~zero)) return i;
      any_escape |= more;
      size += found - end + (more ? 1 : 0);
      end = found + 2;
    }
    texts.views[i] = room.substr(0, size);
    rows.starts[i] += end;
    rows.spare[i] -= end;
  }
  const std::span<const std::string_view> views(texts.views, rows.count);
  if (!any_escape) {
    CopyTexts(format, rows, views, column);
    return std::nullopt;
  }
  char* out = ColumnWriter(column).DraftTexts(views).data();
  for (const std::string_view text : views) {
    const char* in = text.data();
    for (size_t left = text.size(); left > 0; --left, in += *in == zero ? 2 : 1) {
      *out++ = static_cast<char>(*in ^ zero);
    }
  }
  return std::nullopt;
}

BadRow ReadBodies(const FieldFormat& format, bool takes_the_rest, UnreadRows& rows,
                  const Markers& markers, Column& column) {
  if (format.is_escaped()) {
    if (takes_the_rest && TryReadRest(format, rows, markers, column)) return std::nullopt;
    return ReadEscaped(format, rows, markers, column);
  }
  if (format.type.is_variable_width()) return ReadPadded(format, rows, markers, column);
  char* const out = ColumnWriter(column).DraftFixed(rows.count).data();
  if (!HasOrdinals(format.type)) {
    ReadFixedBytes(format, rows, markers.is_null(), out);
  } else if (format.is_number()) {
    WithBitsOfSize(format.type_bytes, [&]<typename Bits>(Bits) {
      ReadNumbers<Bits>(format, rows, markers.nulls_if_any(), out);
    });
  }
  return std::nullopt;
}

}  // namespace

std::optional<size_t> ReadField(const FieldFormat& format, bool takes_the_rest, UnreadRows& rows,
                                Column& column) {
  Markers markers;
  BadRow bad = markers.Read(format, rows);
  if (!bad) bad = ReadBodies(format, takes_the_rest, rows, markers, column);
  if (!bad) ColumnWriter(column).Commit(rows.count, markers.nulls_if_any());
  rows.skip += format.min_size();
  return bad;
}

}  // namespace lakecurve::internal
