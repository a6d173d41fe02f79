// Every search has std::upper_bound as its twin.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/cpu.h"
#include "rank/alphabet.h"
#include "rank/boundary_search.h"
#include "rank/eytzinger.h"
#include "rank/guide_table.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve::internal {
namespace {

using Words = std::vector<uint64_t>;
using Strings = std::vector<std::string>;

TEST(EytzingerTree, EqualsUpperBound) {
  Random random(1);
  const auto word = [&] { return random.Below(2) == 0 ? random.Below(50) : ~random.Below(50); };
  for (const size_t size : {0, 1, 2, 3, 4, 7, 8, 9, 100, 1023, 1024}) {
    std::vector<uint64_t> sorted(size);
    std::ranges::generate(sorted, word);
    std::ranges::sort(sorted);
    const internal::EytzingerTree tree(sorted);
    for (size_t count = 0; count < 70; ++count) {
      std::vector<uint64_t> values(count);
      std::ranges::generate(values, word);
      std::vector<uint32_t> found(count);
      tree.UpperBounds(values, found.data());
      for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(found[i], std::ranges::upper_bound(sorted, values[i]) - sorted.begin());
      }
    }
  }
}

// Searches in batches of several sizes on every target, with a label for each index.
void ExpectUpperBounds(const ColumnView& sample, const ColumnView& column) {
  std::vector<Value> boundaries = ValuesOf(sample);
  std::sort(boundaries.begin(), boundaries.end());
  boundaries.erase(std::unique(boundaries.begin(), boundaries.end()), boundaries.end());
  std::vector<uint32_t> labels(boundaries.size() + 2);
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = Mix64(i + 1);
  std::vector<uint32_t> expected;
  for (const Value& value : ValuesOf(column)) {
    const size_t bound =
        std::upper_bound(boundaries.begin(), boundaries.end(), value) - boundaries.begin();
    expected.push_back(labels[value.valid ? 1 + bound : 0]);
  }
  const BoundarySearch search(sample.type(), boundaries, labels);
  Block block;
  for (const CpuTarget target : SupportedCpuTargets()) {
    const ScopedCpuTarget scope(target);
    for (const size_t batch_rows : {7, 43, 512}) {
      std::vector<uint32_t> found(column.size());
      for (size_t row = 0; row < found.size(); row += batch_rows) {
        IndexColumn(search, column.Slice(row, std::min(batch_rows, found.size() - row)), block,
                    &found[row]);
      }
      ASSERT_TRUE(found == expected) << CpuTargetName(target) << ", batches of " << batch_rows;
    }
  }
}

void ExpectUpperBoundsAround(const Words& sample) {
  Words values = {0, UINT64_MAX};
  for (const uint64_t word : sample)
    values.insert(values.end(), {word - 1, word, word + 1, word + word / 999});
  const std::vector<uint8_t> validity(values.size(), 0xef);
  ExpectUpperBounds(ColumnView::Of(sample), ColumnView::Of(values).WithValidity(validity.data()));
}

bool SuitsGuideTable(Words words, WordKind kind) {
  std::ranges::sort(words);
  return GuideTable::TryBuild(words, words, kind).has_value();
}

TEST(BoundarySearch, PlacesIntegersOfAnySpread) {
  Random random(5);
  int tables = 0;
  for (int round = 0; round < 60; ++round) {
    const uint64_t origin = random.Next() >> (1 + random.Below(63));
    const uint64_t scale = 1 + random.Below(50);
    const uint64_t doublings = 1 + random.Below(scale);
    Words sample(64 + random.Below(100));
    for (uint64_t& word : sample)
      word = origin + (random.Next() >> (scale - random.Below(doublings)));
    if (round % 3 == 0) sample[0] = 0;
    if (round % 5 == 0) sample[1] = UINT64_MAX - random.Below(2);
    tables += SuitsGuideTable(sample, WordKind::kIntegers) ? 1 : 0;
    ASSERT_NO_FATAL_FAILURE(ExpectUpperBoundsAround(sample)) << round;
  }
  EXPECT_GT(tables, 30);
}

TEST(BoundarySearch, PlacesIntegersOfAShortRange) {
  for (const uint64_t least : {uint64_t{0}, uint64_t{1} << 32, kSignBit - 5, UINT64_MAX - 700}) {
    ExpectUpperBoundsAround({least});
    ExpectUpperBoundsAround({least, least + 1, least + 9, least + 700});
  }
}

TEST(BoundarySearch, PlacesDoubles) {
  Random random(6);
  for (const double scale : {1e-310, 1e-5, 1.0, 1e150, 1e308}) {
    for (const bool skewed : {false, true}) {
      const auto draw = [&] {
        return scale * (skewed ? std::exp(-30 * random.Uniform()) : 2 * random.Uniform() - 1);
      };
      std::vector<double> sample = {NAN, INFINITY, -INFINITY, -0.0};
      while (sample.size() < 200) sample.push_back(draw());
      std::vector<double> values = sample;
      Words ordinals;
      for (const double value : sample) {
        values.insert(values.end(), {std::nextafter(value, -1), std::nextafter(value, 1), draw()});
        ordinals.push_back(DoubleOrdinal(value));
      }
      EXPECT_TRUE(scale != 1 || SuitsGuideTable(ordinals, WordKind::kDoubleOrdinals));
      ExpectUpperBounds(ColumnView::Of(sample), ColumnView::Of(values));
    }
  }
}

std::string Spell(Random& random, std::string_view letters, size_t size) {
  std::string text(size, 0);
  for (char& letter : text) letter = letters[random.Below(letters.size())];
  return text;
}

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

TEST(Alphabet, NeverReversesValuesWithForeignBytes) {
  Random random(7);
  for (const std::string_view letters : {kLetters, std::string_view("039")}) {
    const auto draw = [&](std::string_view from) {
      return LoadBigEndian64(Spell(random, from, 8).data());
    };
    Words words(1000);
    for (uint64_t& word : words) word = draw(letters);
    const std::optional<Alphabet> alphabet = Alphabet::Of(words);
    ASSERT_TRUE(alphabet);
    while (words.size() < 3000) words.push_back(draw(words.size() % 2 == 0 ? "!0139~" : "!az~"));
    std::ranges::sort(words);
    Words numbers(words.size());
    alphabet->Read(words, numbers.data());
    EXPECT_TRUE(std::ranges::is_sorted(numbers));
    EXPECT_GT(std::unique(numbers.begin(), numbers.end()) - numbers.begin(), 900);
  }
}

// Half of the values are boundaries, at first. The others differ from one in a single byte.
void ExpectUpperBoundsAround(const Strings& sample, Random& random) {
  Strings values(600);
  for (size_t i = 0; i < values.size(); ++i) {
    std::string& value = values[i] = sample[random.Below(sample.size())];
    if (i % 43 < 20 || value.empty()) continue;
    value[random.Below(value.size())] += random.Below(2) == 0 ? 1 : -1;
    if (random.Below(4) == 0) value.resize(random.Below(50));
  }
  ExpectUpperBounds(ColumnView::Of(sample), ColumnView::Of(values));
}

// Strings of zeros and ones tie often, and end at every place relative to the prefix and the head.
TEST(BoundarySearch, ComparesWholeStrings) {
  Random random(2);
  for (size_t prefix_size = 0; prefix_size < 75; prefix_size += 1 + prefix_size / 10) {
    // Long stretches of zeros make both levels of heads tie.
    const std::string letters = std::string(1 + prefix_size % 9, '\0') + '\1';
    Strings sample(1 + random.Below(200));
    for (std::string& text : sample)
      text = std::string(prefix_size, 'p') + Spell(random, letters, random.Below(30));
    ASSERT_NO_FATAL_FAILURE(ExpectUpperBoundsAround(sample, random)) << prefix_size;
  }
}

TEST(BoundarySearch, PlacesManyNamesIdsAndUrls) {
  Random random(3);
  Strings names(4200);
  Strings ids(1100);
  Strings urls(1500);
  for (std::string& name : names) name = Spell(random, kLetters, random.Below(20));
  for (std::string& id : ids) id = Spell(random, "0123456789abcdef", 32);
  for (std::string& url : urls) {
    url = "https://" + Spell(random, "ab", 2) + ".example.org/" + Spell(random, kLetters, 9);
  }
  for (const Strings* sample : {&names, &ids, &urls}) ExpectUpperBoundsAround(*sample, random);
}

}  // namespace
}  // namespace lakecurve::internal
