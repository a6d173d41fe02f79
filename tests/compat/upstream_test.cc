// Compares with keys that the other systems' own code produced.

#include <bit>
#include <fstream>
#include <functional>
#include <map>

#include "absl/strings/str_split.h"
#include "compat/keys.h"
#include "lakecurve/key/key.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

Strings Split(const std::string& text, char separator = ',') {
  return absl::StrSplit(text, separator);
}

void ForEachRow(const std::string& file, const std::function<void(const Strings&)>& check) {
  std::ifstream in(SharedPath("vectors/" + file + ".tsv"));
  int lines = 0;
  for (std::string line; std::getline(in, line);) {
    if (line.empty() || line[0] == '#' || lines++ == 0) continue;
    SCOPED_TRACE(line);
    check(Split(line, '\t'));
  }
  EXPECT_GT(lines, 100);
}

Type SparkType(const std::string& name) {
  static const std::map<std::string, Type> kTypes = {
      {"boolean", Type::kBool},
      {"tinyint", Type::kInt8},
      {"smallint", Type::kInt16},
      {"int", Type::kInt32},
      {"long", Type::kInt64},
      {"float", Type::kFloat32},
      {"double", Type::kFloat64},
      {"date", Type::kDate32},
      {"timestamp", Type::Timestamp(TimeUnit::kMicro, true)},
      {"timestamp_ntz", Type::Timestamp(TimeUnit::kMicro, false)},
      {"string", Type::kString},
      {"binary", Type::kBinary}};
  return kTypes.at(name);
}

Columns OneRow(Type type, const std::string& values) {
  Columns columns;
  for (const std::string& value : Split(values)) columns.push_back(ParseColumn(type, {value}));
  return columns;
}

uint64_t Number(const std::string& hex) { return std::stoull(hex, nullptr, 16); }

void CheckIceberg(const std::string& file, Order order) {
  ForEachRow(file, [&](const Strings& row) {
    const Strings types = Split(row[0]);
    const Strings values = Split(row[1]);
    Columns columns;
    for (size_t c = 0; c < types.size(); ++c) {
      columns.push_back(ParseColumn(SparkType(types[c]), {values[c]}));
    }
    const CompatOptions options = {.var_length = std::stoi(row[2]),
                                   .max_key_bytes = std::stoi(row[3])};
    EXPECT_EQ(Keys({.order = order, .compat = options}, columns)[0], row[4]);
  });
}

void CheckCurve(const std::string& file, Order order) {
  ForEachRow(file, [&](const Strings& row) {
    const KeySpec spec = {.order = order, .scale = Scale::kRaw, .bits = std::stoi(row[1])};
    EXPECT_EQ(Keys(spec, OneRow(Type::kUint64, row[2]))[0], row[3]);
  });
}

class Upstream : public testing::Test {
  void SetUp() override { SKIP_WITHOUT_SHARED(); }
};

TEST_F(Upstream, IcebergZOrder) { CheckIceberg("iceberg_zorder_main", Order::kIcebergZOrder); }
TEST_F(Upstream, OldIcebergZOrder) {
  CheckIceberg("iceberg_zorder_1_11", Order::kIcebergZOrder111);
}
TEST_F(Upstream, IcebergHilbert) { CheckIceberg("iceberg_hilbert", Order::kIcebergHilbert); }
TEST_F(Upstream, SkillingCurve) { CheckCurve("skilling_hilbert", Order::kSkilling); }

TEST_F(Upstream, DeltaHilbertCurve) {
  CheckCurve("delta_hilbert", Order::kDeltaHilbert);
  CheckCurve("delta_hilbert", Order::kHilbert);
}

TEST_F(Upstream, DeltaInterleaving) {
  CheckCurve("delta_interleave", Order::kDeltaZOrder);
  CheckCurve("delta_interleave", Order::kZOrder);
}

TEST_F(Upstream, DeltaRangeIds) {
  ForEachRow("delta_range_id", [](const Strings& row) {
    const KeySpec spec = {.order = Order::kDeltaZOrder, .compat = {.ranges = std::stoi(row[1])}};
    Strings ids = Keys(spec, {ParseColumn(SparkType(row[0]), Split(row[2]))});
    for (std::string& id : ids) id = std::to_string(Number(id));
    EXPECT_EQ(ids, Split(row[3]));
  });
}

TEST_F(Upstream, DeltaClustering) {
  std::map<std::string, std::vector<Strings>> tables;
  ForEachRow("delta_cluster", [&](const Strings& row) { tables[row[0]].push_back(row); });
  for (const auto& [name, rows] : tables) {
    Columns columns(Split(rows[0][3]).size(), Column(Type::kInt64));
    Strings expected;
    for (const Strings& row : rows) {
      const Columns values = OneRow(Type::kInt64, row[3]);
      for (size_t c = 0; c < columns.size(); ++c) columns[c].Append(values[c].view());
      expected.push_back(row[5]);
    }
    const KeySpec spec = {.order = Must(ParseOrder("delta-" + rows[0][1])),
                          .compat = {.ranges = std::stoi(rows[0][2])}};
    EXPECT_EQ(Keys(spec, columns), expected) << "table " << name;
  }
}

TEST_F(Upstream, GeoPandasHilbertDistance) {
  ForEachRow("geopandas_hilbert", [](const Strings& row) {
    const auto edge = [&](int i) { return std::bit_cast<double>(Number(Split(row[2])[i])); };
    const KeySpec spec = {.order = Order::kGeoHilbert,
                          .bits = std::stoi(row[0]),
                          .compat = {.extent = GeoBox{edge(0), edge(1), edge(2), edge(3)}}};
    EXPECT_EQ(Keys(spec, OneRow(Type::kFloat64, row[1]))[0], row[3]);

    std::string diagonal = "000000000200000002";  // A big-endian LineString of two points.
    for (const std::string& coordinate : Split(row[1])) diagonal += coordinate;
    EXPECT_EQ(Keys(spec, OneRow(Type::kBinary, diagonal))[0], row[3]);
  });
}

TEST_F(Upstream, Geohash) {
  ForEachRow("geohash", [](const Strings& row) {
    const int bits = (5 * std::stoi(row[2]) + 1) / 2;
    const Strings keys = Keys({.order = Order::kGeohash, .bits = bits},
                              OneRow(Type::kFloat64, row[1] + "," + row[0]));
    EXPECT_EQ(GeohashText(Number(keys[0]), 2 * bits), row[3]);
  });
}

}  // namespace
}  // namespace lakecurve::test
