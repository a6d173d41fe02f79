#include "parquet/write/dictionary_choice.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "base/bytes.h"
#include "base/status.h"
#include "parquet/leaf/leaf_type.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

constexpr uint64_t kProbeCount = 3;
constexpr uint64_t kProbeRows = 4096;
constexpr double kProbeBytes = 16 << 20;
constexpr size_t kMaxProbeValues = 4 * kProbeRows;  // Rows of lists hold many.

// A writer holds a dictionary about three times, and every reader of the file at least once.
constexpr double kMaxDictionaryBytes = 64 << 20;

}  // namespace

class Repetition::Prober {
 public:
  Prober(const pq::ColumnDescriptor& leaf, size_t row_count)
      : is_repeated_(leaf.max_repetition_level() > 0), width_(ValueWidth(leaf)) {
    hashes_.reserve(row_count);
  }

  void Add(const LeafRows& rows, std::span<const uint32_t> order) {
    for (const uint32_t row : order) {
      if (hashes_.size() >= kMaxProbeValues) return;
      ++row_count_;
      if (is_repeated_) {
        ForEachEntry(rows.value(row), width_, [&](int, int depth, std::string_view value) {
          if (depth == 0) Add(value);
        });
      } else if (rows.depths == nullptr || rows.depths[row] == 0) {
        Add(rows.value(row));
      }
    }
  }

  // The population is the bias-corrected Chao1 estimate (Chao, 1984), from the values that come
  // once and twice.
  Probe Finish() const {
    absl::flat_hash_map<uint32_t, uint32_t> counts(hashes_.size());
    double once = 0;
    double twice = 0;
    for (const uint32_t hash : hashes_) {
      const uint32_t count = ++counts[hash];
      once += (count == 1) - (count == 2);
      twice += (count == 2) - (count == 3);
    }
    const auto distinct = static_cast<double>(counts.size());
    return {.is_narrow = width_ <= sizeof(uint64_t),
            .rows = static_cast<double>(row_count_),
            .values = static_cast<double>(hashes_.size()),
            .bytes = static_cast<double>(bytes_),
            .distinct = distinct,
            .population = distinct + once * (once - 1) / (2 * (twice + 1))};
  }

 private:
  void Add(std::string_view value) {
    hashes_.push_back(static_cast<uint32_t>(StableHash(value)));
    bytes_ += value.size() + (width_ == kVariableWidth ? sizeof(uint32_t) : 0);
  }

  bool is_repeated_;
  size_t width_;
  std::vector<uint32_t> hashes_;
  uint64_t row_count_ = 0;
  uint64_t bytes_ = 0;  // As they would take in a dictionary.
};

// Close rows have close keys: on a curve, a range widens by the d-th root of its rows.
double Repetition::Probe::Distinct(double row_count) const {
  return population * std::pow(std::max(row_count / rows, 1.0), key_share);
}

// A dictionary pays if each value comes twice, and it should stay within its limit.
bool Repetition::Probe::IsTooVaried(double row_count, double max_bytes) const {
  return !repeats_often() && (2 * Distinct(row_count) > Values(row_count) ||
                              Distinct(row_count) * mean_bytes() > max_bytes);
}

absl::StatusOr<Repetition> Repetition::Measure(SortedStream& rows, const ByteProfile& profile,
                                               uint64_t row_group_rows) {
  const TableSchema& schema = rows.table().schema;
  const std::span<const LeafField> keys = rows.table().key_fields;
  const uint64_t most_rows = std::min({kProbeRows, row_group_rows, profile.row_count()});
  // A small table has room for fewer.
  const uint64_t count = std::min(kProbeCount, profile.row_count() / most_rows);
  Repetition repetition;
  for (uint64_t i = 1; i <= count; ++i) {
    // They are spaced by bytes, so that long values are met even if few rows have them.
    const double middle = profile.bytes() * i / (count + 1);
    uint64_t begin = std::max(profile.RowAt(middle), most_rows / 2) - most_rows / 2;
    begin = std::max(begin, profile.RowAt(std::max(middle - kProbeBytes / 2, 0.0)));
    begin = std::min(begin, profile.row_count() - (profile.bytes() > kProbeBytes ? 1 : most_rows));
    const uint64_t end = std::clamp(profile.RowAt(profile.BytesBefore(begin) + kProbeBytes),
                                    begin + 1, begin + most_rows);

    std::vector<Prober> probers;
    probers.reserve(schema.leaf_count());
    for (const int leaf : schema.all_leaves()) probers.emplace_back(schema.leaf(leaf), end - begin);
    while (begin < end) {
      LAKECURVE_ASSIGN_OR_RETURN(const std::vector<OrderedRows> runs, rows.Read(begin, end, end));
      for (const OrderedRows& run : runs) {
        for (const int leaf : schema.all_leaves())
          probers[leaf].Add(run.batch->leaves[leaf].rows(), run.order);
        begin += run.order.size();
      }
    }
    std::vector<Probe>& probes = repetition.stretches_.emplace_back();
    for (const int leaf : schema.all_leaves()) probes.push_back(probers[leaf].Finish());
    for (const LeafField& key : keys) probes[key.leaf].key_share = 1.0 / keys.size();
  }
  return repetition;
}

uint64_t Repetition::RowsWorthARowGroup(uint64_t row_group_rows) const {
  constexpr double kMostRows = 1 << 18;  // Twice DuckDB's, so that cutting evenly makes no more.
  constexpr double kMostOtherBytes = 256 << 20;
  // Lesser costs are not worth coarser pruning.
  constexpr double kLargeDictionaryBytes = 128 << 10;
  constexpr double kLongValueBytes = 256;
  // Rows may compress eightfold, and what is repeated should still be within a quarter of them.
  constexpr double kRowBytesPerRepeatedByte = 32;
  constexpr double kIndexBytes = 2;
  constexpr double kBoundsPerChunk = 4;  // Two in the footer, and two in the page index.

  double rows = 0;
  for (const std::vector<Probe>& probes : stretches_) {
    double repeated_bytes = 0;
    double row_bytes = 1;
    for (const Probe& probe : probes) {
      if (probe.values == probe.distinct ||
          probe.IsTooVaried(kMostRows,
                            probe.is_narrow ? kLargeDictionaryBytes : kMaxDictionaryBytes)) {
        row_bytes += probe.bytes / probe.rows;
        continue;
      }
      row_bytes += kIndexBytes * probe.Values(1);
      if (probe.is_narrow) continue;
      // Row groups share no values of the only key column.
      const double shared =
          probe.key_share == 1 ? 0 : probe.Distinct(row_group_rows) * probe.mean_bytes();
      if (shared >= kLargeDictionaryBytes) repeated_bytes += shared;
      if (probe.mean_bytes() >= kLongValueBytes)
        repeated_bytes += kBoundsPerChunk * probe.mean_bytes();
    }
    rows = std::max(
        rows, std::min(kRowBytesPerRepeatedByte * repeated_bytes, kMostOtherBytes) / row_bytes);
  }
  return static_cast<uint64_t>(std::min(rows, kMostRows));
}

DictionaryChoice Repetition::Choose(uint64_t row_group_rows, uint64_t page_bytes) const {
  // A run of equal values hides how many follow. For long ones, allow for all that might.
  constexpr double kLongValueBytes = 64;
  DictionaryChoice choice{.max_bytes = page_bytes};
  for (size_t leaf = 0; leaf < stretches_.front().size(); ++leaf) {
    bool is_too_varied = true;
    double bytes = 0;
    for (const std::vector<Probe>& probes : stretches_) {
      const Probe& probe = probes[leaf];
      if (probe.IsTooVaried(row_group_rows,
                            probe.is_narrow ? page_bytes / 2.0 : kMaxDictionaryBytes))
        continue;
      is_too_varied = false;
      double distinct = probe.Distinct(row_group_rows);
      if (probe.mean_bytes() >= kLongValueBytes)
        distinct = std::max(distinct, probe.distinct * row_group_rows / probe.rows);
      if (!probe.is_narrow) bytes = std::max(bytes, distinct * probe.mean_bytes());
    }
    if (is_too_varied) choice.plain_leaves.push_back(static_cast<int>(leaf));
    // Twice the estimate, since later rows bring new values.
    choice.max_bytes =
        std::max<uint64_t>(choice.max_bytes, std::min(2 * bytes, kMaxDictionaryBytes));
  }
  return choice;
}

}  // namespace lakecurve::internal
