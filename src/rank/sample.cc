#include "lakecurve/rank/sample.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/bytes.h"
#include "base/random.h"
#include "base/status.h"
#include "column/block.h"
#include "column/value.h"

namespace lakecurve {
namespace {

using internal::ByteReader;
using internal::ByteWriter;
using internal::Invalid;
using internal::kBlockRows;

constexpr size_t kMaxRows = size_t{1} << 30;
constexpr size_t kMaxColumns = 4096;
constexpr internal::Envelope kEnvelope{.magic = "LCSM", .noun = "sample", .version = 1};

// A null takes a fixed binary's whole width in memory, so it does when stored too. Otherwise a few
// hostile bytes could ask for gigabytes.
size_t NullPadding(Type type) { return type.id() == Type::kFixedBinary ? type.byte_width() : 0; }

void WriteColumn(const Column& column, ByteWriter& out) {
  const Type type = column.type();
  internal::WriteType(type, out);
  internal::ForEachBlock(column.view(), [&](size_t, const ColumnView& rows) {
    for (const internal::Value& value : internal::ValuesOf(rows)) {
      internal::WriteValue(type, value, out);
      if (!value.valid && NullPadding(type) > 0) out.String(std::string(NullPadding(type), '\0'));
    }
  });
}

Column ReadColumn(size_t row_count, ByteReader& in, std::pmr::memory_resource* memory) {
  const Type type = internal::ReadType(in);
  Column column(type, memory);
  for (size_t row = 0; row < row_count && in.ok(); ++row) {
    const internal::Value value = internal::ReadValue(type, in);
    if (!value.valid && NullPadding(type) > 0) {
      in.Require(in.String().size() == NullPadding(type), "a null has the wrong padding");
    }
    if (in.ok()) internal::AppendValue(value, column);
  }
  return column;
}

// Calls add(row, bytes) for each value.
template <typename Add>
void MeasureValues(const ColumnView& column, Add add) {
  if (!column.type().is_variable_width()) {
    for (size_t row = 0; row < column.size(); ++row) add(row, column.type().byte_width());
    return;
  }
  internal::Block block;
  internal::ForEachBlock(column, [&](size_t row, const ColumnView& rows) {
    block.ReadRaw(rows);
    for (const std::string_view text : block.bytes()) add(row++, text.size() + sizeof(uint64_t));
  });
}

uint64_t ValueBytes(const ColumnView& column) {
  if (!column.type().is_variable_width()) return column.size() * column.type().byte_width();
  uint64_t total = 0;
  MeasureValues(column, [&](size_t, size_t bytes) { total += bytes; });
  return total;
}

}  // namespace

Sample::Sample(SampleOptions options, std::pmr::memory_resource* memory)
    : options_(options), memory_(memory), row_ids_(memory) {}

absl::Status Sample::Add(Batch batch, uint64_t first_row_id) {
  LAKECURVE_RETURN_IF_ERROR(Accept(batch));
  rows_seen_ += batch[0].size();
  Offer(batch, [first_row_id](size_t row) { return first_row_id + row; });
  return absl::OkStatus();
}

absl::Status Sample::Merge(const Sample& other) {
  if (&other == this) return Invalid("a sample cannot be merged with itself");
  if (other.options_.max_rows != options_.max_rows || other.options_.seed != options_.seed ||
      other.options_.max_bytes != options_.max_bytes) {
    return Invalid("samples merge only if they have the same max_rows and seed, and max_bytes");
  }
  if (other.columns_.empty()) return absl::OkStatus();
  const std::vector<ColumnView> views = ViewsOf(other.columns_);
  LAKECURVE_RETURN_IF_ERROR(Accept(views));
  rows_seen_ += other.rows_seen_;
  max_hash_ = std::min(max_hash_, other.max_hash_);
  Offer(views, [&other](size_t row) { return other.row_ids_[row]; });
  return absl::OkStatus();
}

// Checks a batch against the columns, which the first batch sets.
absl::Status Sample::Accept(Batch batch) {
  if (options_.max_rows < 1 || options_.max_rows > kMaxRows) {
    return Invalid("a sample's max_rows must be 1 to 2^30, not ", options_.max_rows);
  }
  if (batch.empty() || batch.size() > kMaxColumns) {
    return Invalid("a sample needs 1 to ", kMaxColumns, " columns, not ", batch.size());
  }
  LAKECURVE_RETURN_IF_ERROR(internal::RowCount(batch).status());
  if (columns_.empty()) {
    for (const ColumnView& column : batch) LAKECURVE_RETURN_IF_ERROR(column.type().Validate());
    for (const ColumnView& column : batch) columns_.emplace_back(column.type(), memory_);
  }
  if (batch.size() != columns_.size()) {
    return Invalid("the sample has ", columns_.size(), " columns, but the batch has ",
                   batch.size());
  }
  for (size_t c = 0; c < batch.size(); ++c) {
    if (batch[c].type() != columns_[c].type()) {
      return Invalid("column ", c + 1, " of the sample is ", columns_[c].type().ToString(),
                     ", but in the batch it is ", batch[c].type().ToString());
    }
  }
  return absl::OkStatus();
}

template <typename RowId>
void Sample::Offer(Batch batch, RowId row_id) {
  constexpr size_t kStretchRows = 8 * kBlockRows;
  const internal::Random hash(options_.seed);
  uint32_t rows[kStretchRows];
  uint32_t composed[kStretchRows];
  for (size_t begin = 0; begin < batch[0].size(); begin += kStretchRows) {
    const size_t size = std::min(kStretchRows, batch[0].size() - begin);
    const uint64_t max_hash = max_hash_;
    size_t count = 0;
    for (size_t i = 0; i < size; ++i) {
      rows[count] = i;
      count += hash.At(row_id(begin + i)) <= max_hash ? 1 : 0;
    }
    for (size_t c = 0; c < batch.size(); ++c) {
      const ColumnView kept =
          internal::Reselect(batch[c].Slice(begin, size), {rows, count}, composed);
      columns_[c].Append(kept);
      if (options_.max_bytes != UINT64_MAX) bytes_ += ValueBytes(kept);
    }
    for (size_t i = 0; i < count; ++i) row_ids_.push_back(row_id(begin + rows[i]));
    if (row_ids_.size() > options_.max_rows + options_.max_rows / 2 ||
        bytes_ / 3 * 2 > options_.max_bytes) {
      Shrink();
    }
  }
}

// Just below the hash of the first row that does not fit, so that no later row can take its place.
uint64_t Sample::LastWinningHash() const {
  constexpr size_t kMinRows = 2;
  if (row_ids_.size() <= options_.max_rows && bytes_ <= options_.max_bytes) return max_hash_;
  struct Row {
    uint64_t hash;
    uint64_t bytes;
  };
  const internal::Random hash(options_.seed);
  std::pmr::vector<Row> rows(memory_);
  rows.reserve(row_ids_.size());
  for (const uint64_t id : row_ids_) rows.push_back({hash.At(id), 0});
  const auto select = [&](size_t begin, size_t nth, size_t end) {
    std::ranges::nth_element(rows.begin() + begin, rows.begin() + nth, rows.begin() + end, {},
                             &Row::hash);
  };

  size_t count = std::min(rows.size(), options_.max_rows);
  const bool has_too_many_bytes = bytes_ > options_.max_bytes;
  for (size_t c = 0; has_too_many_bytes && c < columns_.size(); ++c) {
    MeasureValues(columns_[c].view(), [&](size_t row, size_t bytes) { rows[row].bytes += bytes; });
  }
  select(0, count, rows.size());
  if (has_too_many_bytes) {
    // A binary search that orders the rows only as far as it must. Those before `fit` do.
    size_t fit = 0;
    for (uint64_t room = options_.max_bytes, end = count; fit < end;) {
      const size_t middle = (fit + end) / 2;
      select(fit, middle, end);
      uint64_t bytes = 0;
      for (size_t i = fit; i <= middle; ++i) bytes += rows[i].bytes;
      if (bytes > room) {
        end = middle;
      } else {
        room -= bytes;
        fit = middle + 1;
      }
    }
    count = std::max(fit, std::min(count, kMinRows));
    if (count > fit) select(0, count, rows.size());
  }
  if (count == rows.size()) return max_hash_;
  // Repeated ids may leave no hash between the winners' and the losers'.
  const uint64_t last = std::ranges::max(std::span(rows).first(count), {}, &Row::hash).hash;
  return std::min(max_hash_, last == rows[count].hash ? last : rows[count].hash - 1);
}

// Their positions, ascending.
std::pmr::vector<uint32_t> Sample::Winners(uint64_t last_hash) const {
  const internal::Random hash(options_.seed);
  std::pmr::vector<uint32_t> winners(memory_);
  winners.reserve(std::min(row_ids_.size(), options_.max_rows));
  // Only repeated ids leave more than max_rows.
  for (size_t row = 0; row < row_ids_.size() && winners.size() < options_.max_rows; ++row) {
    if (hash.At(row_ids_[row]) <= last_hash) winners.push_back(row);
  }
  return winners;
}

void Sample::Shrink() {
  max_hash_ = LastWinningHash();
  const std::pmr::vector<uint32_t> winners = Winners(max_hash_);
  bytes_ = 0;
  for (Column& column : columns_) {
    column = Column::CopyOf(column.view().Select(winners), memory_);
    if (options_.max_bytes != UINT64_MAX) bytes_ += ValueBytes(column.view());
  }
  for (size_t i = 0; i < winners.size(); ++i) row_ids_[i] = row_ids_[winners[i]];
  row_ids_.resize(winners.size());
}

SampledRows Sample::Rows() const {
  std::pmr::vector<uint32_t> winners = Winners(LastWinningHash());
  const auto id_of = [&](uint32_t row) { return row_ids_[row]; };
  if (!std::ranges::is_sorted(winners, {}, id_of)) std::ranges::sort(winners, {}, id_of);
  SampledRows rows;
  for (const Column& column : columns_) {
    rows.columns.push_back(Column::CopyOf(column.view().Select(winners), memory_));
  }
  rows.row_ids.resize(winners.size());
  std::ranges::transform(winners, rows.row_ids.begin(), id_of);
  return rows;
}

std::string Sample::Serialize() const {
  const SampledRows rows = Rows();
  ByteWriter out;
  out.Varint(rows.row_ids.size() < rows_seen_ ? rows.row_ids.size() : options_.max_rows);
  out.Fixed64(options_.seed);
  out.Varint(rows_seen_);
  out.Varint(rows.row_ids.size());
  uint64_t last_id = 0;
  for (const uint64_t id : rows.row_ids) out.Varint(id - std::exchange(last_id, id));
  out.Varint(rows.columns.size());
  for (const Column& column : rows.columns) WriteColumn(column, out);
  return kEnvelope.Seal(out.bytes());
}

absl::StatusOr<Sample> Sample::Parse(std::string_view bytes, std::pmr::memory_resource* memory) {
  LAKECURVE_ASSIGN_OR_RETURN(const std::string_view payload, kEnvelope.Open(bytes));
  ByteReader in(payload);
  Sample sample({.max_rows = in.Varint(kMaxRows), .seed = in.Fixed64()}, memory);
  sample.rows_seen_ = in.Varint();
  sample.row_ids_.resize(in.Count(/*item_bytes=*/1));
  uint64_t last_id = 0;
  for (uint64_t& id : sample.row_ids_) id = last_id += in.Varint(UINT64_MAX - last_id);
  const size_t row_count = sample.row_ids_.size();
  const size_t column_count = in.Varint(kMaxColumns);
  in.Require(sample.options_.max_rows > 0 && (column_count > 0 || sample.rows_seen_ == 0) &&
                 row_count == std::min<uint64_t>(sample.options_.max_rows, sample.rows_seen_),
             "its row counts disagree");
  for (size_t c = 0; c < column_count && in.ok(); ++c) {
    sample.columns_.push_back(ReadColumn(row_count, in, memory));
  }
  LAKECURVE_RETURN_IF_ERROR(internal::WithContext("the stored sample", in.Finish()));
  return sample;
}

}  // namespace lakecurve
