#include "parquet/leaf/leaf_reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "parquet/column_reader.h"
#include "parquet/leaf/leaf_type.h"
#include "parquet/leaf/physical.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

constexpr size_t kStepLevels = 1024;

[[noreturn]] void ThrowDamaged(const pq::ColumnDescriptor& leaf) {
  throw pq::ParquetException("column ", LeafName(leaf), " does not hold the rows that the footer ",
                             "promises; the file is damaged");
}

// A leaf outside lists and maps: one level a row.
template <typename DType>
class FlatReader final : public LeafReader {
 public:
  explicit FlatReader(std::shared_ptr<pq::ColumnReader> chunk)
      : chunk_(std::static_pointer_cast<pq::TypedColumnReader<DType>>(std::move(chunk))) {}

  void Read(size_t row_count, LeafBuffer& out) override {
    const int16_t max_level = chunk_->descr()->max_definition_level();
    std::array<int16_t, kStepLevels> levels;
    std::array<uint8_t, kStepLevels> depths;
    while (row_count > 0) {
      int64_t value_count = 0;
      const size_t count = chunk_->ReadBatch(std::min(row_count, kStepLevels), levels.data(),
                                             nullptr, values_.data(), &value_count);
      if (count == 0) ThrowDamaged(*chunk_->descr());
      if (static_cast<size_t>(value_count) == count) {
        AppendValues(count, out);
        out.SetDepths(nullptr, count);
      } else {
        for (size_t i = 0; i < count; ++i) depths[i] = max_level - levels[i];
        if (std::count(depths.begin(), depths.begin() + count, 0) != value_count) {
          ThrowDamaged(*chunk_->descr());
        }
        AppendSpaced({depths.data(), count}, out);
        out.SetDepths(depths.data(), count);
      }
      row_count -= count;
    }
  }

 private:
  using T = typename DType::c_type;

  void AppendValues(size_t count, LeafBuffer& out) {
    if constexpr (kIsByteArray<T>) {
      out.AppendValues(std::span<const T>(values_.data(), count));
    } else if constexpr (kIsPointer<T>) {
      for (size_t i = 0; i < count; ++i) AppendBytes(BytesOf(values_[i], out.width()), out);
    } else {
      std::memcpy(out.AppendSlots(count), values_.data(), count * sizeof(T));
    }
  }

  void AppendSpaced(std::span<const uint8_t> depths, LeafBuffer& out) {
    const T* value = values_.data();
    if constexpr (kIsByteArray<T>) {
      for (const uint8_t depth : depths) AppendBytes(depth == 0 ? BytesOf(*value++, 0) : "", out);
    } else {
      const size_t width = kIsPointer<T> ? out.width() : sizeof(T);
      char* slot = out.AppendSlots(depths.size());
      std::memset(slot, 0, depths.size() * width);
      for (const uint8_t depth : depths) {
        if (depth == 0) std::memcpy(slot, BytesOf(*value++, width).data(), width);
        slot += width;
      }
    }
  }

  static void AppendBytes(std::string_view bytes, LeafBuffer& out) {
    std::ranges::copy(bytes, kIsByteArray<T> ? out.AppendValue(bytes.size()) : out.AppendSlots(1));
  }

  std::shared_ptr<pq::TypedColumnReader<DType>> chunk_;
  std::array<T, kStepLevels> values_;
};

// A leaf in a list or map. A row ends only where the next starts, so levels are read ahead.
template <typename DType>
class RepeatedReader final : public LeafReader {
 public:
  explicit RepeatedReader(std::shared_ptr<pq::ColumnReader> chunk)
      : chunk_(std::static_pointer_cast<pq::TypedColumnReader<DType>>(std::move(chunk))),
        width_(ValueWidth(*chunk_->descr())) {}

  void Read(size_t row_count, LeafBuffer& out) override {
    size_t rows_started = 0;
    for (; level_ < level_count_ || Refill(); ++level_) {
      if (repetitions_[level_] == 0) {
        if (rows_started == row_count) return;
        ++rows_started;
        out.AppendValue(0);
      }
      if (rows_started == 0) ThrowDamaged(*chunk_->descr());
      AppendEntry(out);
    }
    if (rows_started < row_count) ThrowDamaged(*chunk_->descr());
  }

 private:
  using T = typename DType::c_type;

  bool Refill() {
    level_ = 0;
    value_ = 0;
    level_count_ = chunk_->ReadBatch(kStepLevels, definitions_.data(), repetitions_.data(),
                                     values_.data(), &value_count_);
    return level_count_ > 0;
  }

  void AppendEntry(LeafBuffer& out) {
    const int depth = chunk_->descr()->max_definition_level() - definitions_[level_];
    char* const levels = out.ExtendValue(2);
    levels[0] = static_cast<char>(repetitions_[level_]);
    levels[1] = static_cast<char>(depth);
    if (depth != 0) return;
    if (value_ == value_count_) ThrowDamaged(*chunk_->descr());
    const T& value = values_[value_++];
    if constexpr (kIsByteArray<T>) {
      std::memcpy(out.ExtendValue(sizeof(value.len)), &value.len, sizeof(value.len));
    }
    const std::string_view bytes = BytesOf(value, width_);
    std::ranges::copy(bytes, out.ExtendValue(bytes.size()));
  }

  std::shared_ptr<pq::TypedColumnReader<DType>> chunk_;
  size_t width_;
  int64_t level_ = 0;
  int64_t level_count_ = 0;
  int64_t value_ = 0;
  int64_t value_count_ = 0;
  std::array<int16_t, kStepLevels> definitions_;
  std::array<int16_t, kStepLevels> repetitions_;
  std::array<T, kStepLevels> values_;
};

class NullReader final : public LeafReader {
 public:
  explicit NullReader(const pq::ColumnDescriptor& leaf)
      : is_repeated_(leaf.max_repetition_level() > 0), depth_(leaf.max_definition_level()) {}

  void Read(size_t row_count, LeafBuffer& out) override {
    if (is_repeated_) {
      const uint8_t entry[] = {0, depth_};
      for (size_t i = 0; i < row_count; ++i) std::memcpy(out.AppendValue(2), entry, 2);
      return;
    }
    if (out.width() == kVariableWidth) {
      for (size_t i = 0; i < row_count; ++i) out.AppendValue(0);
    } else {
      std::memset(out.AppendSlots(row_count), 0, row_count * out.width());
    }
    out.SetDepths(std::vector<uint8_t>(row_count, depth_).data(), row_count);
  }

 private:
  bool is_repeated_;
  uint8_t depth_;
};

class SequenceReader final : public LeafReader {
 public:
  SequenceReader(int64_t first, int64_t step) : next_(first), step_(step) {}

  void Read(size_t row_count, LeafBuffer& out) override {
    char* slot = out.AppendSlots(row_count);
    for (size_t i = 0; i < row_count; ++i, next_ += step_) {
      std::memcpy(slot + i * sizeof(next_), &next_, sizeof(next_));
    }
    out.SetDepths(nullptr, row_count);
  }

 private:
  uint64_t next_;  // Unsigned, since it may wrap after the last row.
  uint64_t step_;
};

}  // namespace

std::unique_ptr<LeafReader> LeafReader::OfSequence(int64_t first, int64_t step) {
  return std::make_unique<SequenceReader>(first, step);
}

std::unique_ptr<LeafReader> LeafReader::Of(std::shared_ptr<pq::ColumnReader> chunk) {
  return VisitPhysicalType(chunk->type(),
                           [&]<typename DType>(DType) -> std::unique_ptr<LeafReader> {
                             if (chunk->descr()->max_repetition_level() > 0) {
                               return std::make_unique<RepeatedReader<DType>>(std::move(chunk));
                             }
                             return std::make_unique<FlatReader<DType>>(std::move(chunk));
                           });
}

std::unique_ptr<LeafReader> LeafReader::OfNulls(const pq::ColumnDescriptor& leaf) {
  return std::make_unique<NullReader>(leaf);
}

}  // namespace lakecurve::internal
