#include "lakecurve/plan/plan.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using Ids = std::vector<int64_t>;

// Tables hold these in the names of their files. Each is from Python's
// hashlib.sha256(json.dumps([names or ids, weights, order]).encode()).
TEST(ClusteringId, IsWhatTablesHaveStored) {
  EXPECT_EQ(Must(ClusteringId({.columns = {{"day"}, {"customer"}}})), "1a941f8160e8");
  EXPECT_EQ(Must(ClusteringId({.columns = {{"x"}}}, Ids{1})), "a409399676e1");
  const KeySpec weighted = {.columns = {{.name = "a", .weight = 0.001},
                                        {.name = "b", .weight = 1000},
                                        {.name = "c", .weight = 1.0 / 3}},
                            .order = Order::kIcebergZOrder111};
  EXPECT_EQ(Must(ClusteringId(weighted)), "29f2457cf030");
  EXPECT_EQ(Must(ClusteringId(weighted, Ids{30, 0, 7})), "7bebd61506f6");
  EXPECT_EQ(Must(ClusteringId({.columns = {{"\"a.\\/\b\f\n\r\t\x01\x7f\".é日😀"}}})),
            "d754623dcdcf");
  EXPECT_EQ(Must(ClusteringId({.columns = {{"\xff"}}})), "7942eca4b623");
}

// The hashed texts take 55, 56 and 64 bytes, round the end of SHA-256's first chunk, and then many.
TEST(ClusteringId, TakesNamesOfAnyLength) {
  const auto id = [](size_t size) {
    return Must(ClusteringId({.columns = {{std::string(size, 'n')}}}));
  };
  EXPECT_EQ(id(31), "455db41ae89c");
  EXPECT_EQ(id(32), "cb54dfcb5024");
  EXPECT_EQ(id(40), "9583d8adc5ac");
  EXPECT_EQ(id(1000), "17655a25a414");
}

TEST(ClusteringId, IgnoresWhatIsFittedAfreshForEachRun) {
  EXPECT_EQ(Must(ClusteringId({.columns = {{"x", Type::kInt64}}, .bits = 9, .max_boundaries = 5})),
            Must(ClusteringId({.columns = {{"x"}}})));
}

TEST(ClusteringId, RefusesABadSpecOrIds) {
  EXPECT_TRUE(FailsWith(ClusteringId({}), "1 to 16 columns"));
  EXPECT_TRUE(FailsWith(ClusteringId({.columns = {{"x"}}}, Ids{1, 2}), "2 field ids for 1"));
}

}  // namespace
}  // namespace lakecurve::test
