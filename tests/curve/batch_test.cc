#include "lakecurve/curve/batch.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "base/cpu.h"
#include "base/random.h"
#include "curve/scalar.h"
#include "gtest/gtest.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using internal::CpuTarget;
using internal::MaxOfBits;
using test::FailsWith;
using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint64_t>;

constexpr Curve kCurves[] = {Curve::kHilbert, Curve::kZOrder};

// Each column is an allocation of its exact size, so that a sanitizer sees any overrun.
template <typename T>
struct Table {
  Table(size_t column_count, size_t row_count) : values(column_count, std::vector<T>(row_count)) {
    for (std::vector<T>& column : values) columns.push_back(column.data());
  }

  std::vector<std::vector<T>> values;
  std::vector<T*> columns;
};

// Random coordinates, with many that are small or all ones.
template <typename T>
Table<T> RandomTable(size_t column_count, int bits, size_t row_count) {
  internal::Random random(column_count * 64 + bits);
  Table<T> table(column_count, row_count);
  for (T* column : table.columns) {
    for (size_t row = 0; row < row_count; ++row) {
      const uint64_t draw = random.Next();
      const uint64_t value = row % 5 == 3 ? draw >> draw % 64 : row % 7 == 5 ? 0 - draw % 2 : draw;
      column[row] = static_cast<T>(value & MaxOfBits(bits));
    }
  }
  return table;
}

template <typename T>
Bytes PointByPoint(Curve curve, const Table<T>& table, int bits) {
  const size_t key_bytes = CurveKeyBytes(table.columns.size(), bits);
  Bytes keys(table.values[0].size() * key_bytes);
  Words point(table.columns.size());
  for (size_t row = 0; row < table.values[0].size(); ++row) {
    for (size_t i = 0; i < point.size(); ++i) point[i] = table.columns[i][row];
    internal::ScalarKeyBytes(curve, point, bits, &keys[row * key_bytes]);
  }
  return keys;
}

Words ToWords(const Bytes& keys, size_t key_bytes) {
  Words words(keys.size() / key_bytes);
  for (size_t i = 0; i < keys.size(); ++i) {
    words[i / key_bytes] = words[i / key_bytes] << 8 | keys[i];
  }
  return words;
}

// Every batch call that takes this shape must agree with the scalar curve.
template <typename T>
void ExpectScalarKeys(Curve curve, size_t column_count, int bits, size_t row_count) {
  SCOPED_TRACE(testing::Message() << "curve " << static_cast<int>(curve) << ", " << column_count
                                  << " x " << bits << " bits, " << row_count << " rows of "
                                  << sizeof(T) << " bytes");
  const Table<T> table = RandomTable<T>(column_count, bits, row_count);
  const bool decodes = bits <= static_cast<int>(8 * sizeof(T));

  const Bytes expected = PointByPoint(curve, table, bits);
  Bytes bytes(expected.size(), 0xa5);
  ASSERT_OK(EncodeKeyBytes(curve, table.columns, bits, bytes));
  ASSERT_TRUE(bytes == expected);
  if (decodes) {
    Table<T> decoded(column_count, row_count);
    ASSERT_OK(DecodeKeyBytes(curve, bytes, bits, decoded.columns));
    ASSERT_TRUE(decoded.values == table.values);
  }
  if (column_count * bits > 64) return;

  Words words(row_count, 0xa5a5a5a5a5a5a5a5);
  ASSERT_OK(EncodeKeys(curve, table.columns, bits, words));
  ASSERT_TRUE(words == ToWords(expected, CurveKeyBytes(column_count, bits)));
  if (decodes) {
    Table<T> decoded(column_count, row_count);
    ASSERT_OK(DecodeKeys(curve, words, bits, decoded.columns));
    ASSERT_TRUE(decoded.values == table.values);
  }
}

class CurveBatch : public testing::TestWithParam<CpuTarget> {
  internal::ScopedCpuTarget scope_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Targets, CurveBatch, testing::ValuesIn(internal::SupportedCpuTargets()),
                         [](const auto& test) { return std::string(CpuTargetName(test.param)); });

TEST_P(CurveBatch, EqualsTheScalarCurveAtEveryShape) {
  for (const Curve curve : kCurves) {
    for (size_t n = 1; n <= kMaxCurveColumns; ++n) {
      for (int bits = 1; bits <= kMaxCurveBits; ++bits) {
        const size_t row_count = n * bits <= 72 ? 70 : 9;
        ASSERT_NO_FATAL_FAILURE(ExpectScalarKeys<uint32_t>(curve, n, bits, row_count));
        ASSERT_NO_FATAL_FAILURE(ExpectScalarKeys<uint64_t>(curve, n, bits, row_count));
      }
    }
  }
}

TEST_P(CurveBatch, EqualsTheScalarCurveAtLengthsAroundEveryBlockSize) {
  const std::pair<size_t, int> shapes[] = {{1, 7},  {2, 16}, {2, 32}, {3, 10}, {3, 21},
                                           {4, 16}, {5, 12}, {8, 8},  {7, 10}, {3, 64}};
  for (const Curve curve : kCurves) {
    for (const auto& [n, bits] : shapes) {
      for (const size_t rows : {0,   1,   4,   7,   8,   9,   17,  31,  32,  33,  63,
                                127, 128, 129, 255, 256, 257, 511, 512, 513, 1100}) {
        ASSERT_NO_FATAL_FAILURE(ExpectScalarKeys<uint32_t>(curve, n, bits, rows));
        ASSERT_NO_FATAL_FAILURE(ExpectScalarKeys<uint64_t>(curve, n, bits, rows));
      }
    }
  }
}

TEST_P(CurveBatch, GivesKnownZOrderKeys) {
  Words keys(600);
  const std::vector<uint32_t> sixteens(keys.size(), 16);
  const std::vector<uint32_t> ones(keys.size(), MaxOfBits(21));
  ASSERT_OK(EncodeKeys(Curve::kZOrder, std::vector(2, sixteens.data()), 32, keys));
  EXPECT_EQ(keys, Words(keys.size(), 768));
  ASSERT_OK(EncodeKeys(Curve::kZOrder, std::vector(3, ones.data()), 21, keys));
  EXPECT_EQ(keys, Words(keys.size(), MaxOfBits(63)));
}

TEST_P(CurveBatch, GivesDeltaLakesHilbertKeys) {
  SKIP_WITHOUT_SHARED();
  std::ifstream file(test::SharedPath("vectors/delta_hilbert.tsv"));
  size_t checked = 0;
  for (std::string line; std::getline(file, line);) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream fields(line);
    size_t n = 0;
    int bits = 0;
    if (!(fields >> n >> bits)) continue;  // A comment or the heading.
    Table<uint32_t> table(n, 1);
    for (uint32_t* column : table.columns) fields >> *column;
    std::string hex;
    fields >> hex;
    Bytes expected;
    for (size_t i = 0; i < hex.size(); i += 2) {
      expected.push_back(std::stoi(hex.substr(i, 2), nullptr, 16));
    }
    Bytes key(CurveKeyBytes(n, bits));
    ASSERT_OK(EncodeKeyBytes(Curve::kHilbert, table.columns, bits, key));
    ASSERT_EQ(key, expected) << line;
    ++checked;
  }
  EXPECT_GT(checked, 400);
}

template <typename T>
void ExpectRefusals(Curve curve, size_t n, int bits, size_t row_count) {
  internal::Random random(bits);
  Table<T> table(n, row_count);
  Words words(row_count);
  Bytes bytes(row_count * CurveKeyBytes(n, bits));
  for (int bit = bits; bit < static_cast<int>(8 * sizeof(T)); ++bit) {
    const size_t column = random.Below(n);
    const size_t row = bit == bits + 1 ? row_count - 1 : random.Below(row_count);
    const T value = T{1} << bit;
    table.columns[column][row] = value;
    const std::string message = "column " + std::to_string(column) + " holds " +
                                std::to_string(value) + " at row " + std::to_string(row);
    EXPECT_TRUE(FailsWith(EncodeKeyBytes(curve, table.columns, bits, bytes), message));
    if (n * bits <= 64) {
      EXPECT_TRUE(FailsWith(EncodeKeys(curve, table.columns, bits, words), message));
    }
    table.columns[column][row] = 0;
  }
}

TEST_P(CurveBatch, NamesACoordinateThatIsTooWide) {
  const std::pair<size_t, int> shapes[] = {{2, 8}, {2, 32}, {3, 21}, {4, 16}, {2, 27}, {2, 45}};
  for (const Curve curve : kCurves) {
    for (const auto& [n, bits] : shapes) {
      for (const size_t rows : {2, 9, 530}) {
        ExpectRefusals<uint32_t>(curve, n, bits, rows);
        ExpectRefusals<uint64_t>(curve, n, bits, rows);
      }
    }
  }
}

TEST_P(CurveBatch, NamesAKeyPastTheEndOfTheCurve) {
  Table<uint32_t> table(3, 600);
  Words words(600);
  words[300] = uint64_t{1} << 63;
  Bytes bytes(600 * 9);
  bytes[599 * 9] = 0x20;
  for (const Curve curve : kCurves) {
    EXPECT_TRUE(FailsWith(DecodeKeys(curve, words, 21, table.columns), "row 300: the key lies"));
    EXPECT_TRUE(FailsWith(DecodeKeys(curve, words, 5, table.columns), "row 300: the key lies"));
    EXPECT_TRUE(FailsWith(DecodeKeyBytes(curve, bytes, 23, table.columns), "row 599: the key"));
  }
}

TEST_P(CurveBatch, NoticesEveryBitPastTheEndOfTheCurve) {
  for (const Curve curve : kCurves) {
    for (const size_t n : {2, 3, 4, 5}) {
      for (const size_t rows : {3, 70}) {
        Table<uint32_t> table(n, rows);
        for (size_t bit = n * 10; bit < 64; ++bit) {
          Words words(rows);
          words[bit % rows] = uint64_t{1} << bit;
          EXPECT_TRUE(FailsWith(DecodeKeys(curve, words, 10, table.columns), "past the end"));
        }
      }
    }
  }
}

TEST_P(CurveBatch, RefusesAWrongCall) {
  Table<uint32_t> table(3, 40);
  Words words(40);
  Bytes bytes(600);
  for (const Curve curve : kCurves) {
    EXPECT_TRUE(FailsWith(EncodeKeys(curve, table.columns, 22, words), "use byte keys"));
    EXPECT_TRUE(FailsWith(EncodeKeys(curve, table.columns, -1, words), "1 to 64 bits"));
    EXPECT_TRUE(FailsWith(EncodeKeyBytes(curve, table.columns, 0, bytes), "1 to 64 bits"));
    EXPECT_TRUE(FailsWith(EncodeKeyBytes(curve, table.columns, 42, bytes), "of 16-byte keys"));
    EXPECT_TRUE(FailsWith(DecodeKeyBytes(curve, bytes, 40, table.columns), "need uint64_t"));
    const uint32_t* holed[] = {table.columns[0], nullptr};
    EXPECT_TRUE(FailsWith(EncodeKeys(curve, holed, 8, words), "column 1 is a null pointer"));
  }
}

}  // namespace
}  // namespace lakecurve
