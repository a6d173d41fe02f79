// Rows go a block at a time, and within a block a field at a time, so that each loop has one type
// and checks nothing that a loop before it could.

#include "lakecurve/encode/row_encoder.h"

#include <algorithm>
#include <numeric>

#include "base/pieces.h"
#include "base/status.h"
#include "base/vectorized.h"
#include "column/writer.h"
#include "encode/field_format.h"
#include "encode/read_field.h"
#include "encode/write_escaped.h"
#include "encode/write_fixed.h"

namespace lakecurve {
namespace {

using internal::Block;
using internal::FieldFormat;
using internal::Invalid;
using internal::kBlockRows;
using internal::kSignBit;
using internal::RowShuffle;
using internal::UnreadRows;
using internal::Vectorized;

bool AllOfSize(const size_t* offsets, size_t count, size_t size) {
  return Vectorized([=] {
    size_t excess = 0;
    for (size_t i = 0; i < count; ++i) excess |= internal::Excess(offsets[i], offsets[i + 1], size);
    return excess == 0;
  });
}

// Returns false if a row is shorter than `min_size`.
bool StartReading(std::span<const std::string_view> rows, size_t min_size, UnreadRows& unread) {
  unread.count = rows.size();
  unread.skip = 0;
  const auto address = [](const char* byte) { return reinterpret_cast<uintptr_t>(byte); };
  return Vectorized([=, &unread] {
    size_t signs = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      unread.starts[i] = rows[i].data();
      signs |= unread.spare[i] = rows[i].size() - min_size;
    }
    uintptr_t gaps = 0;
    for (size_t i = 1; i < rows.size(); ++i) {
      gaps |= address(unread.starts[i]) - address(unread.starts[i - 1]) - unread.spare[i - 1] -
              min_size;
    }
    const size_t size = address(rows.back().data()) + rows.back().size() - address(rows[0].data());
    unread.buffer = {rows[0].data(), gaps == 0 ? size : 0};
    return signs < kSignBit;
  });
}

}  // namespace

struct RowEncoder::State {
  absl::Status CheckBatch(Batch batch, size_t offset_count) const;
  bool EncodeBlock(Batch batch, size_t begin, size_t count, std::span<const size_t> offsets,
                   char* bytes, Block& block) const;
  absl::Status DecodeBlock(std::span<const std::string_view> rows, size_t begin,
                           std::vector<Column>& columns) const;

  std::vector<FieldFormat> fields;
  std::vector<size_t> escaped;  // The fields whose size varies.
  std::vector<size_t> skips;    // By field: the least size of those before it.
  size_t min_size = 0;          // Of a row.
  std::optional<RowShuffle> shuffle;
};

absl::Status RowEncoder::State::CheckBatch(Batch batch, size_t offset_count) const {
  if (batch.size() != fields.size()) {
    return Invalid("there are ", fields.size(), " fields, but the batch has ", batch.size(),
                   " columns");
  }
  for (size_t c = 0; c < batch.size(); ++c) {
    if (batch[c].type() != fields[c].type) {
      return Invalid("field ", c + 1, " is ", fields[c].type.ToString(), ", but its column is ",
                     batch[c].type().ToString());
    }
  }
  LAKECURVE_ASSIGN_OR_RETURN(const size_t row_count, internal::RowCount(batch));
  if (offset_count == row_count + 1) return absl::OkStatus();
  return Invalid(row_count, " rows need ", row_count + 1, " offsets, not ", offset_count);
}

// Returns false if the offsets do not suit the rows.
bool RowEncoder::State::EncodeBlock(Batch batch, size_t begin, size_t count,
                                    std::span<const size_t> offsets, char* bytes,
                                    Block& block) const {
  const size_t* const starts = &offsets[begin];
  const size_t* const ends = starts + 1;
  if (std::max(*starts, ends[count - 1]) > offsets.back()) return false;
  if (escaped.empty() && !AllOfSize(starts, count, min_size)) return false;
  if (shuffle && count >= RowShuffle::kGroupRows &&
      internal::ActiveCpuTarget() != internal::CpuTarget::kScalar) {
    WriteShuffled(*shuffle, fields, batch, begin, count, block, bytes + *starts);
    return true;
  }

  // The first escaped field goes before all others, so that its copies may spill over them.
  const size_t first = escaped.empty() ? fields.size() : escaped.front();
  const size_t* places = starts;  // Each row's start, plus its escaped bodies so far.
  size_t room[2][kBlockRows];
  const auto write = [&](size_t c) {
    const ColumnView rows = batch[c].Slice(begin, count);
    const internal::FieldPlaces to = {bytes + skips[c], c < first ? starts : places};
    if (!fields[c].is_escaped()) {
      WriteFixed(fields[c], rows, block, to);
      return true;
    }
    size_t* const next_places = room[places == room[0] ? 1 : 0];
    places = next_places;
    return WriteEscaped(fields[c], rows, block, to,
                        {.ends = ends,
                         .reserved = min_size,
                         .must_fill = c == escaped.back(),
                         .next_places = next_places,
                         .spill_end = c == first ? bytes + offsets.back() : nullptr});
  };
  bool fits = escaped.empty() || write(first);
  for (size_t c = 0; c < fields.size() && fits; ++c) fits = c == first || write(c);
  return fits;
}

absl::Status RowEncoder::State::DecodeBlock(std::span<const std::string_view> rows, size_t begin,
                                            std::vector<Column>& columns) const {
  const auto malformed = [&](size_t c, size_t row) {
    return Invalid("field ", c + 1, " of the row at index ", begin + row, " is malformed");
  };
  UnreadRows unread;
  if (!StartReading(rows, min_size, unread)) {
    const auto row = std::ranges::min_element(rows, {}, &std::string_view::size);
    return malformed(std::ranges::upper_bound(skips, row->size()) - skips.begin() - 1,
                     row - rows.begin());
  }
  for (size_t c = 0; c < fields.size(); ++c) {
    const bool takes_the_rest = !escaped.empty() && c == escaped.back();
    if (const auto row = ReadField(fields[c], takes_the_rest, unread, columns[c]))
      return malformed(c, *row);
  }
  const std::span spare(unread.spare, rows.size());
  if (std::reduce(spare.begin(), spare.end()) == 0) return absl::OkStatus();
  return Invalid("the row at index ", begin + (std::ranges::max_element(spare) - spare.begin()),
                 " goes on past its last field");
}

absl::StatusOr<RowEncoder> RowEncoder::Create(const std::vector<SortField>& fields) {
  if (fields.empty()) return Invalid("a row needs at least one field");
  auto state = std::make_shared<State>();
  for (const SortField& field : fields) {
    LAKECURVE_RETURN_IF_ERROR(field.type.Validate());
    if (field.fixed_width > FieldFormat::kMaxFixedWidth) {
      return Invalid("fixed_width must be at most ", FieldFormat::kMaxFixedWidth, ", not ",
                     field.fixed_width);
    }
    const FieldFormat& format = state->fields.emplace_back(field);
    if (format.is_escaped()) state->escaped.push_back(state->skips.size());
    state->skips.push_back(state->min_size);
    state->min_size += format.min_size();
  }
  state->shuffle = RowShuffle::For(state->fields);
  return RowEncoder(std::move(state));
}

absl::Status RowEncoder::Measure(Batch batch, std::span<size_t> offsets) const {
  LAKECURVE_RETURN_IF_ERROR(state_->CheckBatch(batch, offsets.size()));
  const size_t min_size = state_->min_size;
  if (state_->escaped.empty()) {
    Vectorized([=] {
      for (size_t i = 0, end = 0; i < offsets.size(); ++i, end += min_size) offsets[i] = end;
    });
    return absl::OkStatus();
  }
  Block block;
  offsets[0] = 0;
  for (size_t begin = 0; begin < batch[0].size(); begin += kBlockRows) {
    const std::span<size_t> ends =
        offsets.subspan(begin + 1, std::min(kBlockRows, batch[0].size() - begin));
    std::ranges::fill(ends, min_size);
    for (const size_t c : state_->escaped) {
      AddBodySizes(batch[c].Slice(begin, ends.size()), block, ends.data());
    }
    size_t end = offsets[begin];
#pragma GCC unroll 4
    for (size_t& size : ends) size = end += size;
  }
  return absl::OkStatus();
}

absl::Status RowEncoder::Encode(Batch batch, std::span<const size_t> offsets,
                                std::span<char> bytes) const {
  LAKECURVE_RETURN_IF_ERROR(state_->CheckBatch(batch, offsets.size()));
  if (offsets.back() > bytes.size()) {
    return Invalid("the rows need ", offsets.back(), " bytes, but there is room for ",
                   bytes.size());
  }
  Block block;
  for (size_t begin = 0; begin < batch[0].size(); begin += kBlockRows) {
    const size_t count = std::min(kBlockRows, batch[0].size() - begin);
    if (!state_->EncodeBlock(batch, begin, count, offsets, bytes.data(), block)) {
      return Invalid("the offsets are not those that Measure gives");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Column>> RowEncoder::Decode(std::span<const std::string_view> rows,
                                                       std::pmr::memory_resource* memory) const {
  // Guess that the escaped fields share the spare bytes equally.
  size_t text_bytes = 0;
  if (!state_->escaped.empty()) {
    for (const std::string_view row : rows) text_bytes += row.size();
    text_bytes -= std::min(text_bytes, rows.size() * state_->min_size);
    text_bytes = text_bytes / state_->escaped.size() + internal::LooseCopier::kMaxSpill;
  }
  std::vector<Column> columns;
  columns.reserve(state_->fields.size());
  for (const FieldFormat& field : state_->fields) {
    if (field.width < field.type_bytes) {
      return Invalid("a ", field.type.ToString(), " cut to ", field.width,
                     " bytes cannot be decoded");
    }
    internal::ColumnWriter(columns.emplace_back(field.type, memory))
        .Reserve(rows.size(), field.is_escaped() ? text_bytes : 0);
  }
  for (size_t begin = 0; begin < rows.size(); begin += kBlockRows) {
    const size_t count = std::min(kBlockRows, rows.size() - begin);
    LAKECURVE_RETURN_IF_ERROR(state_->DecodeBlock(rows.subspan(begin, count), begin, columns));
  }
  return columns;
}

std::optional<size_t> RowEncoder::row_bytes() const {
  return state_->escaped.empty() ? std::optional(state_->min_size) : std::nullopt;
}

}  // namespace lakecurve
