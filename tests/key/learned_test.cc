#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "gmock/gmock.h"
#include "key/specs.h"
#include "layout/tables.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

absl::StatusOr<KeySpec> Spec(std::string_view by, std::string_view order) {
  KeySpec spec{.columns = Must(ParseKeyColumns(by))};
  if (absl::Status status = ParseOrder(order, spec); !status.ok()) return status;
  return spec;
}

// Every point of a grid of 8 by 4 by 2.
Columns Grid() {
  const std::vector<int64_t> cells = ShuffledNumbers(64);
  return {Relabel(cells, [](int64_t n) { return n % 8; }),
          Relabel(cells, [](int64_t n) { return std::to_string(n / 8 % 4); }),
          Relabel(cells, [](int64_t n) { return n / 32; })};
}

std::vector<uint64_t> KeysOf(std::string_view by, std::string_view order) {
  const Columns grid = Grid();
  const Key key = Must(Key::Fit(Must(Spec(by, order)), ViewsOf(grid)));
  EXPECT_EQ(key.key_bits(), 32);
  std::vector<uint64_t> keys(64);
  Scratch scratch;
  EXPECT_OK(key.Compute(ViewsOf(grid), scratch, keys));
  return keys;
}

TEST(LearnedOrder, AKeyIsTheRankOfThePatternsBitsInAGrayCode) {
  const std::vector<uint64_t> keys = KeysOf("x,y,z", "learned:abacab");
  const std::vector<int64_t> cells = ShuffledNumbers(64);
  for (size_t row = 0; row < keys.size(); ++row) {
    const uint64_t x = cells[row] % 8;
    const uint64_t y = cells[row] / 8 % 4;
    const uint64_t z = cells[row] / 32;
    const uint64_t bits =
        (x >> 2) << 5 | (y >> 1) << 4 | (x >> 1 & 1) << 3 | z << 2 | (x & 1) << 1 | (y & 1);
    const uint64_t top = keys[row] >> 26;
    EXPECT_EQ(top ^ top >> 1, bits) << row;
  }
}

TEST(LearnedOrder, AShortPatternRepeatsAndWeightsChangeNoKey) {
  EXPECT_EQ(KeysOf("x,y,z", "learned:abc"), KeysOf("x:16,y,z:3", "Learned:ABCabc"));
  EXPECT_NE(KeysOf("x,y,z", "learned:abc"), KeysOf("x,y,z", "learned:bac"));
}

TEST(LearnedOrder, APatternMustSuitTheColumns) {
  const auto fit = [](std::string_view by, std::string_view order) {
    const absl::StatusOr<KeySpec> spec = Spec(by, order);
    return spec.ok() ? Key::Fit(*spec, {}).status() : spec.status();
  };
  EXPECT_TRUE(FailsWith(fit("x,y", "learned"), "needs the pattern"));
  EXPECT_TRUE(FailsWith(fit("x,y", "learned:"), "letters a to h"));
  EXPECT_TRUE(FailsWith(fit("x,y", "learned:a1"), "letters a to h"));
  EXPECT_TRUE(FailsWith(fit("x,y", "learned:abc"), "is for 3 columns"));
  EXPECT_TRUE(FailsWith(fit("x,y", "learned:bb"), "'x': the order learned:bb has no letter"));
  EXPECT_TRUE(FailsWith(fit("x", "learned:" + std::string(33, 'a')), "at most 32"));
  EXPECT_TRUE(FailsWith(fit("a,b,c,d,e,f,g,h,i", "learned:abcdefgh"), "1 to 8 columns"));
  EXPECT_TRUE(FailsWith(fit("x,y", "hilbert:ab"), "only the learned order"));
}

TEST(LearnedOrder, ADroppedColumnLeavesThePattern) {
  KeySpec spec = Must(Spec("x,y:2,z", "learned:cabcb"));
  internal::DropColumn(0, spec);
  EXPECT_EQ(FormatKeyColumns(spec.columns), "y:2,z");
  EXPECT_EQ(FormatOrder(spec), "learned:baba");
}

}  // namespace
}  // namespace lakecurve::test
