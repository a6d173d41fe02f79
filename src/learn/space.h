// Rows as points in a space of 15-bit codes, in which layouts are learned. A row of any types is
// then one cache line, and growing a box is one minimum and one maximum of vectors.

#ifndef LAKECURVE_SRC_LEARN_SPACE_H_
#define LAKECURVE_SRC_LEARN_SPACE_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "column/value.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/view.h"
#include "rank/dense_ranks.h"

namespace lakecurve::internal::learn {

inline constexpr size_t kMaxColumns = 32;

// Codes are in the order of the values, null first, and lie about as far apart as the values'
// shares of the rows. Signed, because baseline x86-64 has vector minima only for signed words.
using Code = int16_t;
inline constexpr Code kMaxCode = INT16_MAX;

// Bit c stands for column c.
using ColumnSet = uint32_t;

inline absl::InlinedVector<uint8_t, kMaxColumns> Members(ColumnSet columns) {
  absl::InlinedVector<uint8_t, kMaxColumns> members;
  for (; columns != 0; columns &= columns - 1) members.push_back(std::countr_zero(columns));
  return members;
}

struct alignas(64) Point : std::array<Code, kMaxColumns> {};

// Both ends are included.
struct Box {
  friend bool operator==(const Box&, const Box&) = default;

  static Box Empty() {
    Box box{};
    box.low.fill(kMaxCode);
    return box;
  }

  // In vectors by name, or a loop over points would not keep the box in registers.
  void Include(const Point& other_low, const Point& other_high) {
    using Half [[gnu::vector_size(sizeof(Point) / 2), gnu::may_alias]] = Code;
    for (size_t c = 0; c < kMaxColumns; c += kMaxColumns / 2) {
      Half& least = reinterpret_cast<Half&>(low[c]);
      Half& greatest = reinterpret_cast<Half&>(high[c]);
      const Half lower = reinterpret_cast<const Half&>(other_low[c]);
      const Half higher = reinterpret_cast<const Half&>(other_high[c]);
      least = lower < least ? lower : least;
      greatest = higher > greatest ? higher : greatest;
    }
  }
  void Include(const Point& point) { Include(point, point); }
  void Include(const Box& box) { Include(box.low, box.high); }

  ColumnSet NarrowerThan(const Box& other) const {
    ColumnSet columns = 0;
    for (size_t c = 0; c < kMaxColumns; ++c) {
      columns |= ColumnSet{low[c] > other.low[c] || high[c] < other.high[c]} << c;
    }
    return columns;
  }

  // The columns in which it spans several codes.
  ColumnSet Varying() const { return Box{low, low}.NarrowerThan(*this); }

  Point low;
  Point high;
};

// The codes of a sample's values. It borrows the sample.
class LAKECURVE_EXPORT Space {
 public:
  explicit Space(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : points_(memory) {}

  // `dense` ranks `column`. REQUIRES: at most kMaxColumns, all of one length, which is not 0.
  void AddColumn(const ColumnView& column, const DenseRanks& dense);

  size_t column_count() const { return columns_.size(); }
  std::span<const Point> points() const { return points_; }
  const Box& whole() const { return whole_; }

  // The least and greatest codes of the values from `lower` to `upper`, of which a null is open;
  // nothing if they all lie beyond the sample's. For what lies between two of its values the two
  // are swapped, so that a box still meets them if it has values on both sides.
  std::optional<std::pair<Code, Code>> Locate(size_t column, const Value& lower,
                                              const Value& upper) const;

  // The nearest code of a value. REQUIRES: the column has one.
  Code Nearest(size_t column, int code) const;

  bool has_null(size_t column) const { return columns_[column].has_null; }

 private:
  // The values that share a code. Only a column of very many has several to one.
  struct Bucket {
    uint32_t least_row;
    uint32_t greatest_row;
    Code code;
  };
  struct Coding {
    ColumnView values;
    bool has_null;
    std::vector<Bucket> buckets;  // Without that of null.
  };

  std::vector<Coding> columns_;
  std::pmr::vector<Point> points_;
  Box whole_{};
};

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_SPACE_H_
