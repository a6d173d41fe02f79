// Values to boundary indexes.

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "columns.h"
#include "harness.h"
#include "lakecurve/column/column.h"
#include "lakecurve/rank/boundaries.h"

namespace lakecurve::bench {
namespace {

using internal::Random;

// Batches of 4,096 rows, and enough of them that a branch predictor cannot learn the values.
constexpr size_t kBatchRows = 4096;
constexpr size_t kRows = 16 * kBatchRows;

// Log-uniform over forty doublings.
uint64_t SkewedWord(Random& random) {
  return static_cast<uint64_t>(std::exp2(20 + 40 * random.Uniform()));
}

// Twenty tight clusters, far apart: no guide table fits, so this takes the search tree.
uint64_t ClusteredWord(Random& random) {
  const uint64_t cluster = internal::Mix64(random.Below(20));
  return cluster / 2 + random.Below(1 << 30);
}

std::string Url(Random& random) {
  return "https://www.example.com/items/" + Letters(random, 8, 32);
}

// The first bytes tell only the host, and the rest of the way is the same for all its pages.
std::string UrlOfManyHosts(Random& random) {
  return Url(random).insert(12, 1, static_cast<char>('a' + random.Below(20)));
}

template <typename T>
std::vector<T> Draw(size_t count, T (*draw)(Random&), uint64_t seed) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = draw(random);
  return values;
}

template <typename T>
struct Search {
  // `sample` has one value more than there are to be boundaries, so both sides use the same ones.
  explicit Search(std::vector<T> sample) : sorted(std::move(sample)) {
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    boundaries = Boundaries::FromSample(ColumnView::Of(sorted), sorted.size() - 1);
    Check(boundaries.status());
  }

  uint32_t UpperBound(const T& value) const {
    return std::upper_bound(sorted.begin() + 1, sorted.end(), value) - sorted.begin();
  }

  std::vector<T> sorted;
  absl::StatusOr<Boundaries> boundaries;
  std::vector<uint32_t> ours = std::vector<uint32_t>(kRows);
  std::vector<uint32_t> theirs = std::vector<uint32_t>(kRows);
};

// baseline(search, first row, out) handles one batch, and owns what `column` borrows.
template <typename T, typename Baseline>
Case RankCase(std::vector<T> sample, const ColumnView& column, const char* name,
              const Baseline& baseline) {
  const auto search = std::make_shared<Search<T>>(std::move(sample));
  const auto ours = [=] {
    for (size_t begin = 0; begin < kRows; begin += kBatchRows) {
      Check(search->boundaries->IndexBatch(column.Slice(begin, kBatchRows),
                                           {&search->ours[begin], kBatchRows}));
    }
  };
  const auto theirs = [=] {
    for (size_t begin = 0; begin < kRows; begin += kBatchRows) {
      baseline(*search, begin, &search->theirs[begin]);
    }
  };
  return {.rows = kRows, .ours = ours, .baselines = {{name, OnSameTarget(theirs)}}, .agree = [=] {
            return search->ours == search->theirs;
          }};
}

Case RankWords(size_t boundary_count, uint64_t (*draw)(Random&), bool with_nulls = false) {
  const auto values = std::make_shared<std::vector<uint64_t>>(Draw(kRows, draw, 1));
  const auto validity = std::make_shared<std::vector<uint8_t>>(kRows / 8);
  Random random(2);
  for (uint8_t& byte : *validity) byte = random.Next() | random.Next() | random.Next();
  const ColumnView column =
      ColumnView::Of(*values).WithValidity(with_nulls ? validity->data() : nullptr);
  return RankCase(Draw(boundary_count + 1, draw, 3), column, "std::upper_bound",
                  [=](const Search<uint64_t>& search, size_t first, uint32_t* out) {
                    for (size_t row = first; row < first + kBatchRows; ++row) {
                      const bool valid = !with_nulls || ((*validity)[row / 8] >> row % 8 & 1) != 0;
                      *out++ = valid ? search.UpperBound((*values)[row]) : 0;
                    }
                  });
}

// Strings end to end in one buffer, as an engine holds them.
struct Urls {
  Urls(size_t count, uint64_t seed, std::string (*draw)(Random&) = Url) {
    std::vector<size_t> ends;
    for (const std::string& url : Draw(count, draw, seed)) ends.push_back((bytes += url).size());
    size_t begin = 0;
    for (const size_t end : ends) {
      views.emplace_back(&bytes[begin], end - begin);
      begin = end;
    }
    column = Column::CopyOf(ColumnView::Of(views));
    view = column.view();
  }

  std::string bytes;
  std::vector<std::string_view> views;
  Column column;
  ColumnView view;
};

Case RankStrings(std::string (*draw)(Random&)) {
  const auto sample = std::make_shared<Urls>(1025, 4, draw);
  const auto urls = std::make_shared<Urls>(kRows, 5, draw);
  return RankCase(
      sample->views, urls->view, "std::upper_bound",
      [sample, urls](const Search<std::string_view>& search, size_t first, uint32_t* out) {
        for (size_t i = 0; i < kBatchRows; ++i) {
          out[i] = search.UpperBound(urls->views[first + i]);
        }
      });
}

Case RankDictionary() {
  constexpr size_t kEntries = 500;
  const auto entries = std::make_shared<Urls>(kEntries, 6);
  const auto codes = std::make_shared<std::vector<uint32_t>>(kRows);
  Random random(7);
  for (uint32_t& code : *codes) code = random.Below(kEntries);
  const auto sample = std::make_shared<Urls>(1025, 4);
  return RankCase(sample->views, ColumnView::Dictionary(ColumnView::Of(*codes), &entries->view),
                  "std::upper_bound by entry",
                  [sample, entries, codes](const Search<std::string_view>& search, size_t first,
                                           uint32_t* out) {
                    uint32_t by_entry[kEntries];
                    for (size_t e = 0; e < kEntries; ++e) {
                      by_entry[e] = search.UpperBound(entries->views[e]);
                    }
                    for (size_t i = 0; i < kBatchRows; ++i) out[i] = by_entry[(*codes)[first + i]];
                  });
}

bool AddCases() {
  AddCase("rank/1024", [] { return RankWords(1024, SkewedWord); });
  AddCase("rank/1024/nulls", [] { return RankWords(1024, SkewedWord, /*with_nulls=*/true); });
  AddCase("rank/65536", [] { return RankWords(65'536, SkewedWord); });
  AddCase("rank/1024/clustered", [] { return RankWords(1024, ClusteredWord); });
  AddCase("rank/65536/clustered", [] { return RankWords(65'536, ClusteredWord); });
  AddCase("rank/strings", [] { return RankStrings(Url); });
  AddCase("rank/strings/hosts", [] { return RankStrings(UrlOfManyHosts); });
  AddCase("rank/strings/dictionary", RankDictionary);
  return true;
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
