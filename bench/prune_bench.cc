// Building statistics, binding filters and judging files. The baselines keep a struct a file.

#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/random.h"
#include "benchmark/benchmark.h"
#include "harness.h"
#include "lakecurve/prune/filter.h"

namespace lakecurve::bench {
namespace {

constexpr size_t kFiles = 1'000'000;

int64_t Integer(uint64_t number) { return static_cast<int64_t>(number); }
std::string Url(uint64_t number) { return absl::StrFormat("https://example.org/%012x", number); }

template <typename T>
std::vector<T> Draw(T (*make)(uint64_t), size_t count, uint64_t offset = 0) {
  internal::Random random(1);
  std::vector<T> values(count);
  for (T& value : values) value = make(random.Below(uint64_t{1} << 44) + offset);
  return values;
}

// One column of files that come in no order, each of which spans a thousandth of the values.
template <typename T>
struct Files {
  struct Entry {
    T min;
    T max;
    int64_t row_count;
    int64_t null_count;
  };

  Files(T (*make)(uint64_t), size_t count)
      : min(Draw(make, count)), max(Draw(make, count, uint64_t{1} << 34)), null_counts(count) {}

  Statistics Ours(size_t begin, size_t count) const {
    const ColumnView mins = ColumnView::Of(min).Slice(begin, count);
    Statistics statistics(std::vector<int64_t>(count, 1000));
    Check(statistics.AddColumn(
        {"x", mins.type()},
        {mins, ColumnView::Of(max).Slice(begin, count), {&null_counts[begin], count}}));
    return statistics;
  }

  std::vector<Entry> Theirs(size_t spare = 0) const {
    std::vector<Entry> entries;
    entries.reserve(min.size() + spare);
    for (size_t i = 0; i < min.size(); ++i) {
      entries.push_back({min[i], max[i], 1000, null_counts[i]});
    }
    return entries;
  }

  std::vector<T> min;
  std::vector<T> max;
  std::vector<int64_t> null_counts;
};

template <typename T>
Case AddColumn(T (*make)(uint64_t)) {
  auto files = std::make_shared<Files<T>>(make, kFiles);
  return {.rows = kFiles,
          .ours = [=] { benchmark::DoNotOptimize(files->Ours(0, kFiles)); },
          .baselines = {{"copy to structs", [=] { benchmark::DoNotOptimize(files->Theirs()); }}}};
}

// One file onto a million, leaving those as they were.
template <typename T>
Case Concatenate(T (*make)(uint64_t)) {
  auto files = std::make_shared<Files<T>>(make, kFiles);
  const std::vector parts = {files->Ours(0, kFiles), files->Ours(0, 1)};
  return {.rows = kFiles,
          .ours = [=] { Check(Statistics::Concatenate(parts).status()); },
          .baselines = {{"copy to structs", [=] { benchmark::DoNotOptimize(files->Theirs(1)); }}}};
}

// A table grown a file at a time, so that the rare dear calls count too.
template <typename T>
Case Append(T (*make)(uint64_t)) {
  constexpr size_t kCount = 100'000;
  const Files<T> files(make, kCount);
  std::vector<Statistics> parts(kCount);
  for (size_t i = 0; i < kCount; ++i) parts[i] = files.Ours(i, 1);
  const auto ours = [parts] {
    Statistics table;
    for (const Statistics& part : parts) Check(table.Append(part));
  };
  const auto theirs = [entries = files.Theirs()] {
    std::vector<typename Files<T>::Entry> table;
    std::ranges::copy(entries, std::back_inserter(table));
    benchmark::DoNotOptimize(table);
  };
  return {.rows = kCount, .ours = ours, .baselines = {{"push_back", theirs}}};
}

template <typename T>
Case MayMatch(T (*make)(uint64_t)) {
  const Files<T> files(make, kFiles);
  const Statistics statistics = files.Ours(0, kFiles);
  const Predicate equal =
      Predicate::Compare("x", Comparison::kEqual, Literal::At(ColumnView::Of(files.min), 0));
  const Filter filter = Must(Filter::Bind(equal, statistics.fields()));
  auto ours = std::make_shared<std::vector<uint8_t>>(kFiles);
  auto theirs = std::make_shared<std::vector<uint8_t>>(kFiles);
  const auto loop = [theirs, entries = files.Theirs(), value = files.min[0]] {
    for (uint8_t* keep = theirs->data(); const auto& file : entries) {
      *keep++ = file.null_count < file.row_count && file.min <= value && value <= file.max;
    }
  };
  return {.rows = kFiles,
          .ours = [=] { Check(filter.MayMatch(statistics, *ours)); },
          .baselines = {{"loop over structs", loop}},
          .agree = [=] { return *ours == *theirs; }};
}

// Rows in a shuffled order, cut into 1,024 row groups.
template <typename T>
Case FromRows(T (*make)(uint64_t), size_t column_count, size_t row_count) {
  struct Data {
    std::vector<T> values;
    std::vector<uint32_t> permutation;
    Statistics ours;
    std::vector<std::pair<T, T>> theirs;
  };
  auto data = std::make_shared<Data>();
  data->values = Draw(make, column_count * row_count);
  data->permutation.resize(row_count);
  std::iota(data->permutation.begin(), data->permutation.end(), 0);
  internal::Random random(2);
  for (size_t i = row_count; i > 1; --i) {
    std::swap(data->permutation[i - 1], data->permutation[random.Below(i)]);
  }
  std::vector<size_t> ends(1024);
  for (size_t i = 0; i < ends.size(); ++i) ends[i] = (i + 1) * row_count / ends.size();
  std::vector<Field> fields;
  std::vector<ColumnView> batch;
  for (size_t c = 0; c < column_count; ++c) {
    batch.push_back(ColumnView::Of(data->values).Slice(c * row_count, row_count));
    fields.push_back({absl::StrCat("c", c), batch[c].type()});
  }

  const auto gather = [=] {
    data->theirs.clear();
    for (size_t c = 0; c < column_count; ++c) {
      const T* column = &data->values[c * row_count];
      for (size_t at = 0; const size_t end : ends) {
        T min = column[data->permutation[at]];
        T max = min;
        for (; at < end; ++at) {
          const T& value = column[data->permutation[at]];
          if (value < min) min = value;
          if (max < value) max = value;
        }
        data->theirs.emplace_back(min, max);
      }
    }
  };
  const auto agree = [=] {
    for (size_t i = 0; i < data->theirs.size(); ++i) {
      const ColumnSummary ours = data->ours.At(i / ends.size(), i % ends.size());
      const auto& [min, max] = data->theirs[i];
      if (ours.min.ToString() != absl::StrCat(min) || ours.max.ToString() != absl::StrCat(max)) {
        return false;
      }
    }
    return true;
  };
  return {
      .rows = row_count,
      .ours =
          [=] { data->ours = Must(Statistics::FromRows(fields, batch, ends, data->permutation)); },
      .baselines = {{"gather", gather}},
      .agree = agree};
}

// `make_in` gives the predicate, in each run or once for all.
template <typename T, typename MakeIn>
Case BindList(const std::vector<T>& values, const MakeIn& make_in) {
  const std::vector<Field> fields = {{"x", ColumnView::Of(values).type()}};
  const auto sort = [values] {
    std::vector<T> sorted = values;
    std::ranges::sort(sorted);
    benchmark::DoNotOptimize(sorted);
  };
  return {.rows = values.size(),
          .ours = [=] { Check(Filter::Bind(make_in(), fields).status()); },
          .baselines = {{"std::sort", sort}}};
}

Case BindLiterals() {
  const std::vector<int64_t> values = Draw(Integer, 1'000'000);
  std::vector<Literal> literals;
  std::ranges::transform(values, std::back_inserter(literals), Literal::Integer);
  return BindList(values, [in = Predicate::In("x", literals)] { return in; });
}

template <typename T>
Case BindView(T (*make)(uint64_t)) {
  const std::vector<T> values = Draw(make, 1'000'000);
  return BindList(values, [values] { return Predicate::In("x", ColumnView::Of(values)); });
}

// One test of one column, in a table of 500.
Case BindWide() {
  std::vector<Field> fields(500);
  for (size_t c = 0; c < fields.size(); ++c) fields[c] = {absl::StrCat("column_", c), Type::kInt64};
  const auto bind = [=, test = Must(Predicate::Parse("column_1 = 7"))](size_t count) {
    return [=] { Check(Filter::Bind(test, std::span(fields).first(count)).status()); };
  };
  return {.rows = 1, .ours = bind(fields.size()), .baselines = {{"a table of 2", bind(2)}}};
}

template <typename T>
void AddCasesOf(const std::string& kind, T (*make)(uint64_t)) {
  AddCase("prune/add/" + kind, [=] { return AddColumn(make); });
  AddCase("prune/concatenate/" + kind, [=] { return Concatenate(make); });
  AddCase("prune/append/" + kind, [=] { return Append(make); });
  AddCase("prune/match/" + kind, [=] { return MayMatch(make); });
  AddCase("prune/bind/view/" + kind, [=] { return BindView(make); });
}

bool AddCases() {
  AddCasesOf("int64", Integer);
  AddCasesOf("url", Url);
  AddCase("prune/rows/3xint64", [] { return FromRows(Integer, 3, 16 << 20); });
  AddCase("prune/rows/3xint64/1M", [] { return FromRows(Integer, 3, 1 << 20); });
  AddCase("prune/rows/int64", [] { return FromRows(Integer, 1, 16 << 20); });
  AddCase("prune/rows/url", [] { return FromRows(Url, 1, 4 << 20); });
  AddCase("prune/bind/literals", BindLiterals);
  AddCase("prune/bind/wide", BindWide);
  return true;
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
