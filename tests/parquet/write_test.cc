#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lakecurve/parquet/rewrite.h"
#include "parquet/arrow_files.h"
#include "parquet/awkward_table.h"
#include "parquet/memory_store.h"
#include "parquet/write/sizing.h"
#include "support/testing.h"

namespace lakecurve::internal {
namespace {

using test::FailsWith;
using test::Must;
using ::testing::ElementsAre;
using testing::MemoryStore;

constexpr uint64_t kMB = 1 << 20;

absl::StatusOr<std::shared_ptr<MemoryStore>> Write(const std::shared_ptr<arrow::Table>& table,
                                                   parquet::RewriteOptions options) {
  auto store = std::make_shared<MemoryStore>();
  options.spec.columns = {{table->field(1)->name()}};
  absl::Status status =
      parquet::Rewrite(*parquet::TableSource(table), {store, "out"}, options).status();
  if (!status.ok()) return status;
  return store;
}

// Two columns of noise, and `value(row)`.
template <typename Value>
std::shared_ptr<arrow::Table> WithStrings(int64_t rows, Value value) {
  arrow::BinaryBuilder strings;
  for (int64_t row = 0; row < rows; ++row) PARQUET_THROW_NOT_OK(strings.Append(value(row)));
  return *testing::NoiseTable(2, rows)->AddColumn(
      2, arrow::field("s", arrow::binary()),
      std::make_shared<arrow::ChunkedArray>(*strings.Finish()));
}

TEST(Writing, ByColumnGivesTheBytesOfSideBySide) {
  std::vector<double> numbers(3000, 1);
  numbers.back() = NAN;  // Its file is started again.
  const auto table =
      *testing::AwkwardTable(3000, 100, 20'000)
           ->AddColumn(4, arrow::field("number", arrow::float64()),
                       std::make_shared<arrow::ChunkedArray>(std::make_shared<arrow::DoubleArray>(
                           3000, arrow::Buffer::Wrap(numbers))));
  parquet::RewriteOptions options{.cuts = {.file_count = 2, .row_group_rows = 1000},
                                  .bloom_columns = {"id"}};
  options.resources = {.threads = 4};
  const auto ample = Must(Write(table, options));
  options.resources = {.memory_bytes = kMB, .threads = 3};
  EXPECT_TRUE(Must(Write(table, options))->files == ample->files);

  int64_t key = 0;
  for (const auto& [path, bytes] : ample->files) {
    const auto rows = *testing::RowsOf(bytes)->CombineChunksToBatch();
    const auto ids = std::static_pointer_cast<arrow::Int64Array>(rows->column(0));
    for (int64_t row = 0; row < rows->num_rows(); ++row) {
      ASSERT_EQ(ids->Value(row) * 7919 % 3000, key++);
      for (const int column : {2, 3}) {
        ASSERT_TRUE(rows->column(column)->RangeEquals(row, row + 1, ids->Value(row),
                                                      table->column(column)->chunk(0)));
      }
    }
  }
  EXPECT_EQ(key, 3000);
}

TEST(Writing, RefusesTooSmallABudgetWithTheLeastThatWorks) {
  for (const auto& table : {testing::AwkwardTable(100, 2, 300'000), testing::NoiseTable(100, 10)}) {
    const auto refused = Write(table, {.resources = {.memory_bytes = kMB, .threads = 2}});
    ASSERT_TRUE(FailsWith(refused, "give it at least "));
    const std::string message(refused.status().message());
    const uint64_t enough = std::stoull(message.substr(message.rfind(' '))) * kMB;
    EXPECT_OK(Write(table, {.resources = {.memory_bytes = enough}}).status());
    EXPECT_FALSE(Write(table, {.resources = {.memory_bytes = enough - kMB}}).ok());
  }
}

TEST(Writing, StoresLongRepeatedStringsOnce) {
  constexpr int kDistinct = 3000;
  constexpr int kBytes = 400;
  constexpr int kRows = 17'000;  // Two row groups of other rows.
  const auto table =
      WithStrings(kRows, [](int64_t row) { return testing::Noise(kBytes, row % kDistinct); });
  const auto store = Must(Write(table, {.resources = {.threads = 2}}));
  EXPECT_LT(store->files.begin()->second.size(), 1.1 * (kDistinct * kBytes + kRows * 18));
}

TEST(Writing, SendsAgainOnlyTheFilesAroundOneThatMissesItsSize) {
  constexpr uint64_t kFileBytes = 50'000;
  // Rows of one size in memory, of which a few compress.
  auto table = WithStrings(10'000, [](int64_t row) {
    return row >= 5000 && row < 5250 ? std::string(100, 'x') : testing::Noise(100, row);
  });
  table = *table->SetColumn(1, table->field(1), testing::AwkwardTable(10'000, 0, 0)->column(0));
  const auto store =
      Must(Write(table, {.cuts = {.file_bytes = kFileBytes}, .resources = {.threads = 3}}));
  int64_t rows = 0;
  for (const auto& [path, bytes] : store->files) {
    EXPECT_NEAR(bytes.size(), kFileBytes, 0.15 * kFileBytes);
    const auto keys = testing::RowsOf(bytes)->column(1);
    EXPECT_TRUE(keys->Equals(table->column(1)->Slice(rows, keys->length())));
    rows += keys->length();
  }
  EXPECT_EQ(rows, 10'000);
  EXPECT_GT(store->requests["put"], store->files.size());
  EXPECT_LT(store->requests["put"], 2 * store->files.size());
}

ByteProfile FilesOf(const std::vector<double>& sizes) {
  ByteProfile profile;
  for (const double bytes : sizes) profile.Append(100, bytes);
  return profile;
}

TEST(Sizing, MendsAFileWithTheNeighbourThatHelps) {
  const SizeTarget target(1000, std::nullopt);
  const std::vector<uint64_t> ends = {100, 200, 300, 400, 500};
  const ByteProfile sizes = FilesOf({1000, 900, 800, 1100, 1000});
  EXPECT_FALSE(target.IsMet(sizes, ends));
  const auto windows = target.WindowsToMend(sizes, ends);
  ASSERT_TRUE(windows.has_value());
  const CutPositions cuts = Must(MendCuts({nullptr, {}, 500}, {.max_row_group_rows = 1000}, target,
                                          sizes, {ends, ends}, *windows));
  EXPECT_THAT(cuts.file_ends, ElementsAre(100, 200, 314, 400, 500));
  EXPECT_EQ(cuts.row_group_ends, cuts.file_ends);
  EXPECT_TRUE(target.IsMet(sizes, cuts.file_ends));
  EXPECT_FALSE(target.WindowsToMend(FilesOf({800, 800, 800, 800, 900}), ends).has_value());
}

TEST(Sizing, SplitsRowGroupsByTheirBytes) {
  CutPositions cuts{{300}, {100, 300}};
  LimitRowGroupBytes(FilesOf({10, 0.001, 300}), 110, cuts);
  EXPECT_THAT(cuts.row_group_ends, ElementsAre(100, 233, 267, 300));
}

}  // namespace
}  // namespace lakecurve::internal
