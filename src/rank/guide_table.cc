#include "rank/guide_table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/vectorized.h"
#include "column/block.h"

namespace lakecurve::internal {
namespace {

// See rank/* and key/* in the benchmarks.
constexpr size_t kMinWords = 64;
constexpr size_t kMaxWords = 1 << 21;
constexpr size_t kMaxCellsPerWord = 8;
constexpr size_t kMaxWordsPerCell = 32;
// A table's cost counts the words that find their cell full, and this much for each cell, which
// takes room in the cache. Past kMaxCost a word, a tree is as fast.
constexpr double kCellCost = 0.004;
constexpr double kMaxCost = 0.2;

// The outermost words are often placeholders, such as 0, the year 9999, infinity or NaN.
constexpr size_t kOutliers = 2;

// Fewer rows than this do not pay for starting the vector loops.
constexpr size_t kMinVectorRows = 16;

// Turns a cell's entry into the bound of a position in it. Returns 1 if that may be too low.
inline uint32_t Guess(uint32_t& entry, uint32_t position, int rest_bits) {
  const uint32_t mask = (1U << rest_bits) - 1;
  const auto rest = static_cast<int32_t>(position & mask);
  const auto first = static_cast<int32_t>(entry & mask);
  const auto second = static_cast<int32_t>(entry >> rest_bits & mask);
  entry = (entry >> 2 * rest_bits) + (first < rest) + (std::max(first, second) < rest);
  return (first == rest) | (second == rest) | (second < first);
}

// Goes from a bound that may be too low to the right one. Two steps are most often all, so they
// take no branch.
inline uint32_t Walk(std::span<const uint64_t> words, size_t bound, uint64_t value) {
  value = std::min(value, words[words.size() - 2]);
  bound += words[bound] <= value;
  bound += words[bound] <= value;
  while (words[bound] <= value) ++bound;
  return bound;
}

}  // namespace

template <WordKind kKind>
double GuideTable::Ruler::Distance(uint64_t word) const {
  word = word < least ? least : word;
  word = word > greatest ? greatest : word;
  if constexpr (kKind == WordKind::kDoubleOrdinals) {
    return OrdinalToDouble(word) - OrdinalToDouble(least);
  } else {
    return SmallIntegerToDouble((word - least) >> dropped_bits);
  }
}

template <WordKind kKind>
uint64_t GuideTable::Ruler::Position(uint64_t word) const {
  const double distance = Distance<kKind>(word);
  return (std::bit_cast<uint64_t>(distance + knee) - std::bit_cast<uint64_t>(knee)) >> shift;
}

inline uint64_t GuideTable::Ruler::Position(uint64_t word) const {
  return kind == WordKind::kIntegers ? Position<WordKind::kIntegers>(word)
                                     : Position<WordKind::kDoubleOrdinals>(word);
}

std::optional<GuideTable> GuideTable::TryBuild(std::span<const uint64_t> sorted,
                                               std::span<const uint64_t> outlines, WordKind kind) {
  const size_t count = sorted.size();
  if (count < kMinWords || count > kMaxWords || sorted.back() == UINT64_MAX) return std::nullopt;
  const uint64_t least = outlines[kOutliers];
  const uint64_t greatest = outlines[count - 1 - kOutliers];
  Ruler ruler{.kind = kind,
              .least = least,
              .greatest = greatest,
              .dropped_bits = std::max(0, 12 - std::countl_zero(greatest - least)),
              .rest_bits = static_cast<int>(32 - std::bit_width(count)) / 2};
  const double length = kind == WordKind::kIntegers
                            ? ruler.Distance<WordKind::kIntegers>(greatest)
                            : ruler.Distance<WordKind::kDoubleOrdinals>(greatest);
  // Stay clear of overflow, and of the tiny numbers that some programs flush to zero.
  if (!(length > 1e-200 && length < 1e200)) return std::nullopt;

  std::optional<Ruler> best;
  double best_cost = kMaxCost * count;
  for (size_t cells = count; cells <= kMaxCellsPerWord * count; cells *= 2) {
    for (int doublings = -1; doublings < 52; doublings += 3) {
      ruler.knee = std::ldexp(1, std::ilogb(length) - doublings);
      ruler.shift = 0;
      ruler.shift = std::bit_width(ruler.Position(greatest) / (cells << ruler.rest_bits));
      if (const double cost = Cost(ruler, outlines, best_cost); cost < best_cost) {
        best = ruler;
        best_cost = cost;
      }
    }
  }
  return best ? std::optional(GuideTable(sorted, outlines, *best)) : std::nullopt;
}

// Stops counting at `limit`.
double GuideTable::Cost(const Ruler& ruler, std::span<const uint64_t> outlines, double limit) {
  double cost = kCellCost * (ruler.Position(ruler.greatest) >> ruler.rest_bits);
  uint64_t last_cell = 0;
  size_t words_in_cell = 0;
  for (const uint64_t word : outlines) {
    const uint64_t cell = ruler.Position(word) >> ruler.rest_bits;
    words_in_cell = std::exchange(last_cell, cell) == cell ? words_in_cell + 1 : 1;
    cost += words_in_cell > 2 ? 1 : 0;
    if (cost >= limit || words_in_cell > kMaxWordsPerCell) return limit;
  }
  return cost;
}

// A missing word has the greatest rest. A crowded cell has its two rests out of order.
GuideTable::GuideTable(std::span<const uint64_t> sorted, std::span<const uint64_t> outlines,
                       const Ruler& ruler)
    : ruler_(ruler),
      words_(sorted.size() + 1, UINT64_MAX),
      entries_((ruler.Position(ruler.greatest) >> ruler.rest_bits) + 1) {
  std::ranges::copy(sorted, words_.begin());
  const int bits = ruler.rest_bits;
  const uint32_t none = (1U << bits) - 1;
  uint32_t next = 0;
  for (size_t cell = 0; cell < entries_.size(); ++cell) {
    const uint32_t first = next;
    while (next < sorted.size() && ruler.Position(outlines[next]) >> bits == cell) ++next;
    const auto rest = [&](uint32_t i) {
      return i < next ? ruler.Position(outlines[i]) & none : none;
    };
    const uint32_t rests = next - first > 2 ? none : rest(first + 1) << bits | rest(first);
    entries_[cell] = first << 2 * bits | rests;
  }
}

// Chains of dependent loads are the cost, so each pass is either arithmetic or one bare load.
RowList GuideTable::UpperBounds(std::span<const uint64_t> values, const uint64_t* outlines,
                                uint32_t* out) const {
  const size_t count = values.size();
  const int bits = ruler_.rest_bits;
  const uint32_t* const entries = entries_.data();
  if (count < kMinVectorRows) {
    uint32_t positions[kMinVectorRows];
    for (size_t i = 0; i < count; ++i) positions[i] = ruler_.Position(outlines[i]);
    for (size_t i = 0; i < count; ++i) out[i] = entries[positions[i] >> bits];
    for (size_t i = 0; i < count; ++i) {
      if (Guess(out[i], positions[i], bits) != 0) out[i] = Walk(words_, out[i], values[i]);
    }
    return RowList(count);
  }
  return Vectorized([=, this, ruler = ruler_] {
    uint32_t positions[kBlockRows];
    if (ruler.kind == WordKind::kIntegers) {
      for (size_t i = 0; i < count; ++i)
        positions[i] = ruler.Position<WordKind::kIntegers>(outlines[i]);
    } else {
      for (size_t i = 0; i < count; ++i) {
        positions[i] = ruler.Position<WordKind::kDoubleOrdinals>(outlines[i]);
      }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) out[i] = entries[positions[i] >> bits];

    RowList unsure(count, [&](size_t i) { return Guess(out[i], positions[i], bits); });
    for (const size_t row : unsure) out[row] = Walk(words_, out[row], values[row]);
    return unsure;
  });
}

}  // namespace lakecurve::internal
