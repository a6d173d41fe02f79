// Key::Compute on two columns, beside a search or a multiply for each and then a Z-order key, which
// is cheaper than our Hilbert key.

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "columns.h"
#include "harness.h"
#include "lakecurve/curve/curve.h"
#include "lakecurve/key/key.h"

namespace lakecurve::bench {
namespace {

using internal::Random;

constexpr size_t kTableRows = 1 << 20;
constexpr size_t kWalkedRows = 1 << 18;  // Too many for branches to be learnt, but in the cache.
constexpr size_t kBatchRows = 2048;
constexpr size_t kBoundaries = 16'383;  // What a key of two columns keeps.

template <typename Values>
auto Ranker(const std::shared_ptr<const Values>& column) {
  std::vector<decltype((*column)[0])> sorted;
  sorted.reserve(kTableRows);
  for (size_t row = 0; row < kTableRows; ++row) sorted.push_back((*column)[row]);
  std::ranges::sort(sorted);
  for (size_t i = 0; i < kBoundaries; ++i)
    sorted[i] = sorted[(i + 1) * kTableRows / (kBoundaries + 1)];
  sorted.erase(std::unique(sorted.begin(), sorted.begin() + kBoundaries), sorted.end());
  return [column, sorted](size_t row) -> uint32_t {
    return std::upper_bound(sorted.begin(), sorted.end(), (*column)[row]) - sorted.begin();
  };
}

auto Scaler(const std::shared_ptr<const Numbers<int64_t>>& column) {
  const auto [low, high] = std::ranges::minmax(column->values);
  return [column, low = static_cast<double>(low),
          scale = 0x1p32 / (static_cast<double>(high) - low)](size_t row) {
    return static_cast<uint32_t>(std::clamp(((*column)[row] - low) * scale, 0.0, 0x1p32 - 1));
  };
}

template <Scale kScale = Scale::kRank, typename A, typename B>
Case KeyCase(A first, B second, size_t rows = kBatchRows) {
  const auto a = std::make_shared<const A>(std::move(first));
  const auto b = std::make_shared<const B>(std::move(second));
  const std::vector<ColumnView> table = {a->view(), b->view()};
  const Key key = Must(Key::Fit({.columns = {{"a"}, {"b"}}, .scale = kScale}, table));
  struct State {
    Scratch scratch;
    std::vector<uint64_t> keys;
    size_t at = 0;
  };
  const auto state = std::make_shared<State>(State{Scratch(), std::vector<uint64_t>(rows)});
  const auto next = [=] { return state->at = (state->at + rows) % kWalkedRows; };
  const auto baseline = [&](const char* name, const auto& x, const auto& y) {
    return Contender{name, OnSameTarget([=] {
                       uint64_t* const keys = state->keys.data();
                       for (size_t i = 0, at = next(); i < rows; ++i)
                         keys[i] = ZOrder2D(x(at + i), y(at + i));
                     })};
  };
  Case result{.rows = rows, .ours = [=] {
                const size_t at = next();
                const ColumnView batch[] = {table[0].Slice(at, rows), table[1].Slice(at, rows)};
                Check(key.Compute(batch, state->scratch, state->keys));
              }};
  if constexpr (kScale == Scale::kRank) {
    result.baselines = {baseline("std::upper_bound", Ranker(a), Ranker(b))};
  } else {
    result.baselines = {baseline("a multiply", Scaler(a), Scaler(b))};
  }
  return result;
}

template <typename T = int64_t>
Numbers<T> Below(uint64_t bound, uint64_t seed) {
  return {kTableRows, [bound, random = Random(seed)]() mutable { return random.Below(bound); }};
}

Numbers<double> LogNormal(uint64_t seed) {
  return {kTableRows, [random = Random(seed)]() mutable {
            const double radius = std::sqrt(-2 * std::log(1 - random.Uniform()));
            return std::exp(2 * radius * std::cos(2 * std::numbers::pi * random.Uniform()));
          }};
}

// An int64 and a string, which next(random, word) makes; word(n) is one of n fixed words.
template <typename Next>
Case WithStrings(Next next) {
  Random random(3);
  const Strings words(10'000, [&] { return Letters(random, 4, 20); });
  const auto word = [&](size_t count) { return std::string(words[random.Below(count)]); };
  return KeyCase(Below(UINT64_MAX, 1), Strings(kTableRows, [&] { return next(random, word); }));
}

bool AddCases() {
  AddCase("key/int64", [] { return KeyCase(Below(UINT64_MAX, 1), Below(10'000'000, 2)); });
  for (const size_t rows : {1, 8, 32}) {
    AddCase(absl::StrCat("short/key/", rows),
            [=] { return KeyCase(Below(UINT64_MAX, 1), Below(10'000'000, 2), rows); });
  }
  AddCase("key/int64/range",
          [] { return KeyCase<Scale::kRange>(Below(UINT64_MAX, 1), Below(10'000'000, 2)); });
  AddCase("key/int32/few", [] { return KeyCase(Below<int32_t>(1000, 1), Below<int32_t>(50, 2)); });
  AddCase("key/double", [] { return KeyCase(LogNormal(1), LogNormal(2)); });
  AddCase("key/string",
          [] { return WithStrings([](Random& random, auto) { return Letters(random, 4, 20); }); });
  for (const size_t count : {200, 10'000}) {
    AddCase(absl::StrCat("key/string/", count),
            [=] { return WithStrings([=](Random&, auto word) { return word(count); }); });
  }
  AddCase("key/string/url", [] {
    return WithStrings([](Random& random, auto word) {
      const std::string host = word(20);
      return "https://www." + host + ".com/products/" + Letters(random, 5, 20);
    });
  });
  return true;
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
