#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "column/value.h"
#include "compat/definitions.h"
#include "compat/keys.h"
#include "lakecurve/key/key.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using Doubles = std::vector<double>;
using Longs = std::vector<int64_t>;

std::span<uint8_t> Bytes(std::string& text) {
  return {reinterpret_cast<uint8_t*>(text.data()), text.size()};
}

Strings IcebergBytes(Type type, const Strings& values, Order order = Order::kIcebergZOrder) {
  return Keys({.order = order}, {ParseColumn(type, values)});
}

absl::Status ComputeStatus(const KeySpec& spec, const Columns& columns) {
  const Key key = Must(Fit(spec, columns));
  Scratch scratch;
  std::vector<uint64_t> keys(columns[0].size());
  return key.Compute(ViewsOf(columns), scratch, keys);
}

std::vector<uint64_t> OutOfRange(const Key& key, const Columns& columns) {
  std::vector<uint64_t> counts(columns.size());
  EXPECT_OK(key.CountOutOfRange(ViewsOf(columns), counts));
  return counts;
}

TEST(Skilling, EqualsThePublishedMethodAtEveryShape) {
  internal::Random random(1);
  for (size_t count = 1; count <= 16; ++count) {
    for (const int bits : {1, 2, 7, 21, 32, 33, 64}) {
      std::vector<std::vector<uint64_t>> axes(count);
      Strings expected;
      for (int row = 0; row < 37; ++row) {
        std::vector<uint64_t> point;
        point.reserve(axes.size());
        for (auto& axis : axes) point.push_back(axis.emplace_back(random.Next() >> (64 - bits)));
        std::string key((count * bits + 7) / 8, 0);
        SkillingKey(point, bits, Bytes(key));
        expected.push_back(Hex(key));
      }
      Columns columns;
      for (const auto& axis : axes) columns.push_back(ColumnOf(axis));
      ASSERT_EQ(Keys({.order = Order::kSkilling, .scale = Scale::kRaw, .bits = bits}, columns),
                expected);
    }
  }
}

TEST(Skilling, IsOurHilbertOrderOnlyInTwoDimensions) {
  const Columns two = {ColumnOf(Doubles{3, -1, 8, 8}), ColumnOf(Longs{5, 7, 1, 900})};
  EXPECT_EQ(Keys({.order = Order::kSkilling}, two), Keys({.order = Order::kHilbert}, two));
  const Columns three = {ColumnOf(Longs{0}), ColumnOf(Longs{0}), ColumnOf(Longs{3})};
  EXPECT_EQ(Keys({.order = Order::kSkilling, .scale = Scale::kRaw, .bits = 2}, three)[0], "09");
  EXPECT_EQ(Keys({.order = Order::kHilbert, .scale = Scale::kRaw, .bits = 2}, three)[0], "0b");
}

TEST(IcebergZOrder, EqualsBitByBitInterleavingOfUnevenColumns) {
  internal::Random random(2);
  for (int trial = 0; trial < 150; ++trial) {
    const int length = 1 + static_cast<int>(random.Below(20));
    const int limit = trial % 2 == 0 ? 0 : 1 + static_cast<int>(random.Below(50));
    Columns columns;
    std::vector<Strings> rows(3);
    size_t width = 0;
    for (size_t c = 0, count = 1 + random.Below(16); c < count; ++c) {
      const bool is_long = random.Below(2) == 0;
      Strings values;
      for (Strings& row : rows) {
        std::string bytes(is_long ? 8 : random.Below(24), 0);
        for (char& byte : bytes) byte = static_cast<char>(random.Next());
        values.push_back(is_long
                             ? std::to_string(internal::LoadBigEndian64(bytes.data()) ^ 1ULL << 63)
                             : Hex(bytes));
        bytes.resize(is_long ? 8 : length);
        row.push_back(bytes);
      }
      columns.push_back(ParseColumn(is_long ? Type::kInt64 : Type::kBinary, values));
      width += is_long ? 8 : length;
    }
    Strings expected;
    for (const Strings& row : rows) {
      std::string key(limit == 0 ? width : std::min<size_t>(width, limit), 0);
      InterleaveBitByBit(std::vector<std::string_view>(row.begin(), row.end()), Bytes(key));
      expected.push_back(Hex(key));
    }
    const CompatOptions options = {.var_length = length, .max_key_bytes = limit};
    ASSERT_EQ(Keys({.order = Order::kIcebergZOrder, .compat = options}, columns), expected);
  }
}

TEST(IcebergZOrder, KeepsNegativeZeroApartAndJoinsNans) {
  EXPECT_EQ(
      IcebergBytes(Type::kFloat32, {"80000000", "0", "ffc00001", "NULL"}),
      (Strings{"7fffffffffffffff", "8000000000000000", "fff8000000000000", "0000000000000000"}));
}

TEST(IcebergZOrder, OldFloatRuleMisordersCloseValues) {
  EXPECT_EQ(
      IcebergBytes(Type::kFloat32, {"3f800000", "3f800001", "NULL"}, Order::kIcebergZOrder111),
      (Strings{"bff000007fe00000", "bff000005fe00000", "0000000000000000"}));
}

TEST(IcebergZOrder, DropsASplitCodePointFromStringsButNotBinaries) {
  const Strings text = {"61616161616161c3a9"};
  EXPECT_EQ(IcebergBytes(Type::kString, text)[0], "6161616161616100");
  EXPECT_EQ(IcebergBytes(Type::kBinary, text)[0], "61616161616161c3");
  const Key key = Must(Fit({.order = Order::kIcebergZOrder}, {Column(Type::kString)}));
  EXPECT_EQ(Keys(key, {ParseColumn(Type::kBinary, text)})[0], "6161616161616100");
}

TEST(IcebergZOrder, ReadsOtherTypesAsSparkWould) {
  const auto same_as_long = [](Type type, const std::string& value, const std::string& number) {
    EXPECT_EQ(IcebergBytes(type, {value, "NULL"}), IcebergBytes(Type::kInt64, {number, "NULL"}))
        << type.ToString();
  };
  same_as_long(Type::kUint32, "4294967295", "4294967295");
  same_as_long(Type::kDate64, "-86400000", "-1");
  same_as_long(Type::Timestamp(TimeUnit::kSecond, true), "-3", "-3");
  same_as_long(Type::Timestamp(TimeUnit::kMilli, true), "1999", "1");
  same_as_long(Type::Timestamp(TimeUnit::kMicro, true), "-1", "-1");
  same_as_long(Type::Timestamp(TimeUnit::kNano, true), "-1000000001", "-2");
  same_as_long(Type::Timestamp(TimeUnit::kSecond, false), "-3", "-3000000");
  same_as_long(Type::Timestamp(TimeUnit::kMilli, false), "7", "7000");
  same_as_long(Type::Timestamp(TimeUnit::kNano, false), "-1", "-1");
  EXPECT_EQ(IcebergBytes(Type::FixedBinary(2), {"258"})[0], "0201000000000000");
  EXPECT_EQ(IcebergBytes(Type::kBool, {"true"})[0], "8100000000000000");
}

TEST(DeltaOrders, NumberValuesByTheBoundsBelowThem) {
  const KeySpec spec = {.order = Order::kDeltaZOrder, .compat = {.ranges = 3}};
  const Key key =
      Must(Fit(spec, {ParseColumn(Type::kInt64, {"60", "NULL", "10", "30", "20", "50", "40"})}));
  EXPECT_EQ(internal::ValuesOf(key.spec().compat.range_bounds[0].view()),
            internal::ValuesOf(ColumnView::Of(Longs{20, 40})));
  const Columns probes = {ParseColumn(Type::kInt64, {"NULL", "20", "21", "40", "99"})};
  EXPECT_EQ(Keys(key, probes),
            (Strings{"00000000", "00000000", "00000001", "00000001", "00000002"}));
  EXPECT_EQ(OutOfRange(key, probes), std::vector<uint64_t>{1});
}

TEST(DeltaOrders, TakeSuppliedBoundsOfAnyType) {
  const auto ids = [](Type type, const Strings& bounds, const Strings& values) {
    const KeySpec spec = {.columns = {{"a"}},
                          .order = Order::kDeltaHilbert,
                          .compat = {.range_bounds = {ParseColumn(type, bounds)}}};
    std::string digits;
    for (const std::string& key : Keys(Must(Key::Fit(spec, {})), {ParseColumn(type, values)})) {
      digits += key.back();
    }
    return digits;
  };
  EXPECT_EQ(ids(Type::kString, {"EMPTY", "61", "6100"}, {"EMPTY", "00", "61", "6100", "610000"}),
            "01123");
  EXPECT_EQ(ids(Type::kUint64, {"0", "18446744073709551615"}, {"0", "1", "18446744073709551615"}),
            "011");
  EXPECT_EQ(ids(Type::Decimal(38, 2), {"-5", "7"}, {"-5", "-4", "7", "8"}), "0112");
  EXPECT_EQ(ids(Type::kFloat64, {"8000000000000000"}, {"0", "1", "7ff8000000000000"}), "011");
}

TEST(DeltaOrders, GiveTheSameKeysFromReportedBounds) {
  Longs values(5000);
  std::iota(values.begin(), values.end(), 0);
  const Columns columns = {ColumnOf(values), ColumnOf(Doubles(values.rbegin(), values.rend()))};
  const Key fitted = Must(Fit({.order = Order::kDeltaHilbert, .compat = {.ranges = 8}}, columns));
  EXPECT_EQ(fitted.spec().compat.range_bounds[0].size(), 7U);
  EXPECT_EQ(Keys(Must(Key::Fit(fitted.spec(), {})), columns), Keys(fitted, columns));
}

TEST(DeltaOrders, CountOnlyValuesTowardsSparksSampleSize) {
  Column sparse(Type::kInt64);
  for (int64_t value = 1; value <= 600; ++value) {
    sparse.Append(ColumnView::Fixed(Type::kInt64, &value, 1));
    sparse.AppendNulls(9);
  }
  const Key key = Must(Fit({.order = Order::kDeltaZOrder, .compat = {.ranges = 2}}, {sparse}));
  EXPECT_EQ(internal::ValuesOf(key.spec().compat.range_bounds[0].view()),
            internal::ValuesOf(ColumnView::Of(Longs{300})));
}

TEST(DeltaOrders, TakeRangeIdsWithTheRawScale) {
  const KeySpec zorder = {.order = Order::kDeltaZOrder, .scale = Scale::kRaw};
  EXPECT_EQ(Keys(zorder, {ParseColumn(Type::kInt32, {"NULL", "7", "-1"})}),
            (Strings{"00000000", "00000007", "ffffffff"}));
  EXPECT_TRUE(FailsWith(ComputeStatus(zorder, {ColumnOf(Longs{1LL << 32})}), "4294967296"));

  const KeySpec hilbert = {.order = Order::kDeltaHilbert, .scale = Scale::kRaw, .bits = 2};
  const Column zero = ParseColumn(Type::kUint8, {"NULL"});
  EXPECT_EQ(Keys(hilbert, {zero, zero, ColumnOf(Longs{3})})[0], "0b");
  for (const int64_t id : {-1, 4}) {
    EXPECT_TRUE(FailsWith(ComputeStatus(hilbert, {zero, ColumnOf(Longs{id})}), "fit in 2 bits"));
  }
}

TEST(GeoHilbert, FitsTheMidpointsAndClampsTheRest) {
  const Columns boxes = {ColumnOf(Doubles{-1, 6, NAN}), ColumnOf(Doubles{0, 2, 50}),
                         ColumnOf(Doubles{1, 10, 3}), ColumnOf(Doubles{0, 6, 50})};
  const Key key = Must(Fit({.order = Order::kGeoHilbert}, boxes));
  EXPECT_EQ(key.spec().compat.extent, (GeoBox{0, 0, 8, 4}));
  EXPECT_EQ(Keys(key, boxes), (Strings{"00000000", "aaaaaaaa", "00000000"}));

  const Key points =
      Must(Fit({.order = Order::kGeoHilbert, .compat = key.spec().compat}, {boxes[0], boxes[1]}));
  const Columns far = {ColumnOf(Doubles{-5, INFINITY, 4}), ColumnOf(Doubles{99, 0, NAN})};
  EXPECT_EQ(Keys(points, far), (Strings{"55555555", "ffffffff", "00000000"}));
  EXPECT_EQ(OutOfRange(points, far), (std::vector<uint64_t>{2, 1}));
}

TEST(Geohash, HalvesExactlyAndWrapsLongitudes) {
  const Doubles longitudes = {10.40744, 0, -1e-300, 180, 370.40744, std::nextafter(180, 0)};
  const Doubles latitudes = {57.64911, 0, -1e-300, -90, 57.64911, std::nextafter(90, 0)};
  Strings hashes = Keys({.order = Order::kGeohash}, {ColumnOf(longitudes), ColumnOf(latitudes)});
  for (std::string& hash : hashes) hash = GeohashText(std::stoull(hash, nullptr, 16), 60);
  EXPECT_EQ(hashes, (Strings{"u4pruydqqvj8", "s00000000000", "7zzzzzzzzzzz", "000000000000",
                             "u4pruydqqvj8", "zzzzzzzzzzzz"}));
}

TEST(Geohash, TakesAnyNumbersAndEitherOrderOfNamedAxes) {
  const Strings expected =
      Keys({.order = Order::kGeohash}, {ColumnOf(Doubles{-120.25}), ColumnOf(Doubles{33})});
  for (const int precision : {9, 38}) {
    const Columns swapped = {ColumnOf(std::vector<int8_t>{33}),
                             ParseColumn(Type::Decimal(precision, 2), {"-12025"})};
    EXPECT_EQ(Keys({.columns = {{"at.Lat"}, {"at.Lon"}}, .order = Order::kGeohash}, swapped),
              expected);
  }
}

TEST(GeoOrders, ReadWkbAndPutRowsWithNoPlaceFirst) {
  const Columns geometries = {ParseColumn(
      Type::kBinary, {"00000000014024000000000000c034000000000000", "NULL", "010700000000000000"})};
  const Columns points = {ColumnOf(Doubles{10, NAN, 1}),
                          ParseColumn(Type::kInt32, {"-20", "1", "NULL"})};
  for (const Order order : {Order::kGeoHilbert, Order::kGeohash}) {
    const KeySpec spec = {.order = order, .compat = {.extent = GeoBox{-50, -50, 50, 50}}};
    const Strings keys = Keys(spec, geometries);
    EXPECT_EQ(keys, Keys(spec, points));
    EXPECT_GT(keys[0], keys[1]);
    EXPECT_EQ(keys[2], std::string(keys[2].size(), '0'));
  }
  const KeySpec small = {.order = Order::kGeoHilbert, .compat = {.extent = GeoBox{0, 0, 1, 1}}};
  EXPECT_EQ(OutOfRange(Must(Fit(small, geometries)), geometries), std::vector<uint64_t>{1});
}

TEST(GeoOrders, ExpandAStructToItsMembers) {
  const std::vector<Field> fields = {{"box.xmin"}, {"box.xmax"}, {"box.ymin"}, {"box.ymax"},
                                     {"at.x"},     {"at.y"},     {"shape"}};
  const auto expand = [&](const char* name, Order order) {
    KeySpec spec = {.columns = {{name}}, .order = order};
    Strings names;
    if (!ResolveSpec(fields, spec).ok()) return names;
    for (const KeyColumn& column : spec.columns) names.push_back(column.name);
    return names;
  };
  EXPECT_EQ(expand("Box", Order::kGeoHilbert),
            (Strings{"box.xmin", "box.ymin", "box.xmax", "box.ymax"}));
  EXPECT_EQ(expand("at", Order::kGeohash), (Strings{"at.x", "at.y"}));
  EXPECT_EQ(expand("shape", Order::kGeohash), Strings{"shape"});
  EXPECT_EQ(expand("box", Order::kHilbert), Strings{});
}

TEST(CompatibleOrders, NameWhatTheyRefuse) {
  const Column number = ColumnOf(Doubles{90});
  const auto refuses = [](const KeySpec& spec, const Columns& columns, const char* text) {
    EXPECT_TRUE(FailsWith(Fit(spec, columns), text));
  };
  refuses({.columns = {{"price"}}, .order = Order::kIcebergHilbert}, {Column(Type::Decimal(9, 2))},
          "column 'price': Iceberg's orders do not take decimal(9, 2)");
  refuses({.order = Order::kIcebergZOrder, .compat = {.var_length = 0}}, {number}, "1 to 4096");
  refuses({.order = Order::kIcebergZOrder, .compat = {.max_key_bytes = -1}}, {number},
          "max_key_bytes");
  refuses({.order = Order::kIcebergZOrder, .bits = 8}, {number}, "has 64 bits a column, not 8");
  refuses({.order = Order::kIcebergZOrder, .scale = Scale::kRaw}, {number}, "no raw scale");
  refuses({.order = Order::kDeltaZOrder, .scale = Scale::kRange}, {number}, "no range scale");
  refuses({.order = Order::kDeltaZOrder, .scale = Scale::kRaw}, {number}, "are integers");
  refuses({.order = Order::kDeltaHilbert, .bits = 8}, {number, number}, "has 10 bits a column");
  refuses({.columns = {{.name = "a", .weight = 2}}, .order = Order::kDeltaZOrder}, {number},
          "no weights");
  refuses({.order = Order::kDeltaZOrder, .compat = {.ranges = 0}}, {number}, "at least 1");
  refuses({.order = Order::kDeltaHilbert}, Columns(10, number), "at most 9 columns");

  const auto with_bounds = [](const Columns& bounds) {
    return KeySpec{.order = Order::kDeltaZOrder, .compat = {.ranges = 3, .range_bounds = bounds}};
  };
  refuses(with_bounds({number, number}), {number}, "range bounds for 2");
  refuses(with_bounds({ColumnOf(Longs{1})}), {number}, "are int64");
  refuses(with_bounds({ColumnOf(Doubles{1, 1})}), {number}, "not greater");
  refuses(with_bounds({ColumnOf(Doubles{1, 2, 3})}), {number}, "too many");
  refuses(with_bounds({ParseColumn(Type::kFloat64, {"NULL"})}), {number}, "is null");

  refuses({.order = Order::kGeohash}, {number}, "one WKB column, not one");
  refuses({.order = Order::kGeohash}, Columns(3, number), "not 3 columns");
  refuses({.order = Order::kGeoHilbert, .bits = 17}, {number, number}, "at most 16 bits");
  refuses({.order = Order::kGeoHilbert, .compat = {.extent = GeoBox{1, 0, 0, 1}}}, {number, number},
          "extent");
  refuses({.columns = {{"shape"}}, .order = Order::kGeoHilbert},
          {ParseColumn(Type::kBinary, {"0101"})}, "column 'shape': not valid WKB");
  EXPECT_TRUE(
      FailsWith(ComputeStatus({.order = Order::kGeohash}, {number, number}), "latitude 90"));
}

TEST(CompatibleOrders, TakeEmptyAndAllNullColumns) {
  for (int number = static_cast<int>(Order::kSkilling); number <= static_cast<int>(Order::kGeohash);
       ++number) {
    for (const Type type : {Type::kNull, Type::kFloat64}) {
      const Key key = Must(Fit({.order = static_cast<Order>(number)}, Columns(2, Column(type))));
      EXPECT_EQ(Keys(key, Columns(2, ParseColumn(type, {"NULL"})))[0],
                std::string(2 * key.key_bytes(), '0'));
    }
  }
}

}  // namespace
}  // namespace lakecurve::test
