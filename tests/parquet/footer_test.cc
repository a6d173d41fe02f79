#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "base/random.h"
#include "gmock/gmock.h"
#include "lakecurve/parquet/explain.h"
#include "lakecurve/parquet/inspect.h"
#include "parquet/arrow_files.h"
#include "parquet/footer/chunk_statistics.h"
#include "parquet/footer/read_footer.h"
#include "parquet/memory_store.h"

namespace lakecurve::internal {
namespace {

using ::testing::HasSubstr;

absl::StatusOr<std::string> FooterOf(const std::string& file) {
  const auto read = [&](uint64_t offset, std::span<char> out) {
    EXPECT_EQ(file.copy(out.data(), out.size(), offset), out.size());
    return absl::OkStatus();
  };
  return ReadFooter(read, {"f", file.size()});
}

std::string SampleFile() {
  const auto table = testing::TableOf(
      {arrow::field("i", arrow::int32()), arrow::field("s", arrow::utf8()),
       arrow::field("d", arrow::decimal128(20, 2)), arrow::field("f", arrow::float64()),
       arrow::field("l", arrow::list(arrow::int64()))},
      R"([[1, "a", "1.50", 0.5, [1]], [null, "bc", "-2.00", null, []], [7, null, null, 3, null]])");
  return testing::FileOf(*table, 2,
                         ::parquet::ArrowWriterProperties::Builder().store_schema()->build());
}

TEST(Footer, SaysWhyAFileHasNone) {
  const std::string file = SampleFile();
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {"PAR1", "is truncated"},
      {file.substr(0, file.size() - 1), "is truncated"},
      {"PARE....PARE", "is encrypted"},
      {"a,b\n1,2\n", "is a CSV file"},
      {"{}", "is not a Parquet file"},
      {"PAR1\xff\xff\xff\xffPAR1", "damaged"}};
  for (const auto& [bytes, reason] : cases) {
    EXPECT_THAT(FooterOf(bytes).status().ToString(), HasSubstr(reason));
  }
}

TEST(Footer, ReadsOneOfAnyLength) {
  for (const uint64_t length :
       {uint64_t{0}, kTailBytes - 9, kTailBytes - 8, kTailBytes - 7, 3 * kTailBytes}) {
    std::string footer;
    while (footer.size() < length) footer += static_cast<char>(footer.size() % 251);
    const auto trailer = static_cast<uint32_t>(length);
    const std::string file =
        "PAR1rows" + footer + std::string(reinterpret_cast<const char*>(&trailer), 4) + "PAR1";
    EXPECT_TRUE(FooterOf(file).value() == footer) << length;
  }
}

TEST(Footer, GivesTheStatisticsThatArrowWrote) {
  const std::string footer = FooterOf(SampleFile()).value();
  const FooterStatistics statistics = ParseFooterStatistics(footer).value();
  ASSERT_EQ(statistics.row_groups.size(), 2);
  EXPECT_EQ(statistics.row_groups[0][0].null_count, 1);
  EXPECT_EQ(statistics.row_groups[0][1].bounds.max, "bc");
  EXPECT_EQ(Load<int32_t>(statistics.row_groups[1][0].bounds.min.value_or("????").data()), 7);
}

std::string Mutated(std::string bytes, Random& random) {
  for (int edits = 1 + random.Next() % 3; edits > 0; --edits) {
    const size_t at = random.Next() % bytes.size();
    switch (random.Next() % 8) {
      case 0:
        bytes.erase(at, 1);
        break;
      case 1:
        bytes.insert(at, 1 + random.Next() % 10,
                     random.Next() % 2 ? '\xff' : '\x1c');  // Long numbers, deep structs.
        break;
      case 2:
        bytes[at] = static_cast<char>(random.Next());
        break;
      default:
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.Next() % 8);
    }
  }
  return bytes;
}

TEST(FooterFuzz, OurParserStaysInsideItsBytes) {
  const std::string footer = FooterOf(SampleFile()).value();
  Random random(1);
  int parsed = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::string bytes = Mutated(footer, random);
    const absl::StatusOr<FooterStatistics> statistics = ParseFooterStatistics(bytes);
    if (!statistics.ok()) continue;
    ++parsed;
    for (const auto& row_group : statistics->row_groups) {
      for (const ChunkStatistics& chunk : row_group) {
        const std::string_view max = chunk.bounds.max.value_or(bytes);
        ASSERT_TRUE(max.data() >= bytes.data() &&
                    max.data() + max.size() <= bytes.data() + bytes.size());
      }
    }
  }
  EXPECT_THAT(parsed, ::testing::AllOf(::testing::Gt(300), ::testing::Lt(2900)));
}

TEST(FooterFuzz, ADamagedOneGivesAnAnswerOrNamesTheCause) {
  const std::string file = SampleFile();
  const std::string footer = FooterOf(file).value();
  const Predicate where = Predicate::Parse("i > 3 OR s = 'a' OR d < 0 OR f = 1").value();
  const auto store = std::make_shared<testing::MemoryStore>();
  const std::string path = "in";
  Random random(2);
  int answered = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const std::string bytes = Mutated(footer, random);
    const auto length = static_cast<uint32_t>(bytes.size());
    store->files["in/f"] = file.substr(0, file.size() - footer.size() - 8) + bytes +
                           std::string(reinterpret_cast<const char*>(&length), 4) + "PAR1";
    const parquet::Input input = parquet::Input::Find({&path, 1}, store).value();
    for (const absl::Status& status :
         {Explain(input, where, {.resources = {.threads = 1}}).status(),
          Inspect(input, {.resources = {.threads = 1}}).status()}) {
      answered += status.ok();
      if (status.ok()) continue;
      ASSERT_THAT(status.ToString(), ::testing::AnyOf(HasSubstr("in/f"), HasSubstr("column")))
          << trial;
    }
  }
  EXPECT_THAT(answered, ::testing::AllOf(::testing::Gt(60), ::testing::Lt(1100)));
}

}  // namespace

}  // namespace lakecurve::internal
