#include "lakecurve/curve/batch.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/status.h"
#include "curve/bit_slice.h"
#include "curve/direct.h"
#include "curve/formula.h"
#include "curve/hilbert_planes.h"
#include "curve/point.h"
#include "curve/scalar.h"

namespace lakecurve {
namespace internal {
namespace {

using PointBuffer = std::array<uint64_t, kMaxCurveColumns>;

template <Curve kCurve>
void KeyBytesOn(std::span<const uint64_t> point, int bits, uint8_t* key) {
  ScalarKeyBytes(kCurve, point, bits, key);
}

CurveFormula FormulaOf(Curve curve) {
  if (curve == Curve::kHilbert) return {KeyBytesOn<Curve::kHilbert>, HilbertEncodeStep};
  return {KeyBytesOn<Curve::kZOrder>, [](CpuTarget) -> PlaneStep { return nullptr; }};
}

// Checks everything about a call but its values, and returns the number of rows.
template <typename Coordinate, typename KeyUnit>
absl::StatusOr<size_t> CountRows(std::span<Coordinate* const> columns, int bits,
                                 std::span<KeyUnit> keys) {
  size_t row_count = keys.size();
  if constexpr (sizeof(KeyUnit) == 1) {
    LAKECURVE_RETURN_IF_ERROR(CheckShape(columns.size(), bits));
    const size_t key_bytes = CurveKeyBytes(columns.size(), bits);
    if (keys.size() % key_bytes != 0) {
      return Invalid(keys.size(), " bytes are not a whole number of ", key_bytes, "-byte keys");
    }
    row_count /= key_bytes;
  } else {
    LAKECURVE_RETURN_IF_ERROR(CheckWordShape(columns.size(), bits));
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == nullptr && row_count != 0) return Invalid("column ", i, " is a null pointer");
  }
  return row_count;
}

// The scalar twin of the kernels. They say only that some value is too wide, so this also runs
// after them to say which.
template <typename Coordinate, typename KeyUnit>
absl::Status EncodeRows(const CurveFormula& formula, std::span<const Coordinate* const> columns,
                        int bits, size_t row_count, KeyUnit* keys) {
  const size_t key_bytes = CurveKeyBytes(columns.size(), bits);
  PointBuffer buffer;
  const std::span point(buffer.data(), columns.size());
  for (size_t row = 0; row < row_count; ++row) {
    for (size_t i = 0; i < columns.size(); ++i) {
      point[i] = columns[i][row];
      if (point[i] > MaxOfBits(bits)) {
        return Invalid("column ", i, " holds ", point[i], " at row ", row,
                       ", which does not fit in ", bits, " bits");
      }
    }
    if constexpr (sizeof(KeyUnit) == 1) {
      formula.scalar(point, bits, keys + row * key_bytes);
    } else {
      std::array<uint8_t, 8> word{};
      formula.scalar(point, bits, word.data() + (8 - key_bytes));
      keys[row] = LoadBigEndian64(word.data());
    }
  }
  return absl::OkStatus();
}

template <typename Coordinate, typename KeyUnit>
absl::Status DecodeRows(Curve curve, std::span<const KeyUnit> keys, int bits, size_t row_count,
                        std::span<Coordinate* const> columns) {
  const size_t key_bytes = CurveKeyBytes(columns.size(), bits);
  PointBuffer buffer;
  const std::span point(buffer.data(), columns.size());
  for (size_t row = 0; row < row_count; ++row) {
    absl::Status status;
    if constexpr (sizeof(KeyUnit) == 1) {
      status = DecodePointBytes(curve, keys.subspan(row * key_bytes, key_bytes), bits, point);
    } else {
      status = DecodePoint(curve, keys[row], bits, point);
    }
    if (!status.ok()) return WithContext(Cat("row ", row), status);
    for (size_t i = 0; i < columns.size(); ++i) columns[i][row] = static_cast<Coordinate>(point[i]);
  }
  return absl::OkStatus();
}

template <typename Coordinate, typename KeyUnit>
absl::Status DecodeBatch(Curve curve, std::span<const KeyUnit> keys, int bits,
                         std::span<Coordinate* const> columns) {
  LAKECURVE_ASSIGN_OR_RETURN(const size_t row_count, CountRows(columns, bits, keys));
  if (bits > std::numeric_limits<Coordinate>::digits) {
    return Invalid("coordinates of ", bits, " bits need uint64_t columns");
  }
  if (const CpuTarget target = ActiveCpuTarget(); target != CpuTarget::kScalar) {
    const PlaneStep step = curve == Curve::kHilbert ? HilbertDecodeStep(target) : nullptr;
    if (DecodeSliced({target, step, bits, row_count}, keys.data(), columns)) {
      return absl::OkStatus();
    }
  }
  return DecodeRows(curve, keys, bits, row_count, columns);
}

// Whether CountRows would pass a call on 64-bit keys.
template <typename Coordinate>
bool IsWordCall(std::span<Coordinate* const> columns, int bits) {
  bool present = true;
  for (const Coordinate* column : columns) present &= column != nullptr;
  return present && IsWordShape(columns.size(), bits);
}

// Whether so few rows cost less one by one than padded to a block of bit planes (short/* in the
// benchmarks).
bool SuitsPoints(CpuTarget target, Curve curve, size_t column_count, size_t row_count) {
  if (target == CpuTarget::kScalar) return true;
  if (curve == Curve::kZOrder) return row_count * column_count <= (has_fast_pdep ? 192 : 64);
  return row_count <= (column_count <= 4 ? 32 : 4);
}

// Like the kernels, these two say only whether every value fits.
template <typename Coordinate>
bool EncodePoints(Curve curve, std::span<const Coordinate* const> columns, int bits,
                  std::span<uint64_t> keys) {
  return WithColumnCount(columns.size(), [=](auto n) {
    uint64_t seen = 0;
    for (size_t row = 0; row < keys.size(); ++row) {
      keys[row] = Interleave(n, [&](size_t i) {
        seen |= columns[i][row];
        return columns[i][row];
      });
    }
    std::span<uint64_t> rest = keys.first(curve == Curve::kHilbert ? keys.size() : 0);
    for (; rest.size() >= 2; rest = rest.subspan(2))
      TranslateEach<Direction::kToHilbert>(rest.first<2>(), n, bits);
    for (uint64_t& key : rest) key = Translate<Direction::kToHilbert>(key, n, bits);
    return seen <= MaxOfBits(bits);
  });
}

template <typename Coordinate>
bool DecodePoints(Curve curve, std::span<const uint64_t> keys, int bits,
                  std::span<Coordinate* const> columns) {
  return WithColumnCount(columns.size(), [=](auto n) {
    uint64_t seen = 0;
    for (size_t row = 0; row < keys.size(); ++row) {
      seen |= keys[row];
      PointOf(curve, keys[row], n, bits,
              [&](size_t i, uint64_t value) { columns[i][row] = value; });
    }
    return seen <= MaxOfBits(static_cast<int>(n) * bits);
  });
}

// These two try the shortcuts for 64-bit keys, and leave the rest, and every error, to the general
// path.
template <typename Coordinate>
absl::Status EncodeWords(Curve curve, std::span<const Coordinate* const> columns, int bits,
                         std::span<uint64_t> keys) {
  const CpuTarget target = ActiveCpuTarget();
  if (IsWordCall(columns, bits)) {
    if constexpr (sizeof(Coordinate) == 4) {
      if (EncodeDirectly(target, curve, columns, bits, keys)) return absl::OkStatus();
    }
    if (SuitsPoints(target, curve, columns.size(), keys.size()) &&
        EncodePoints(curve, columns, bits, keys)) {
      return absl::OkStatus();
    }
  }
  return EncodeByFormula(FormulaOf(curve), columns, bits, keys);
}

template <typename Coordinate>
absl::Status DecodeWords(Curve curve, std::span<const uint64_t> keys, int bits,
                         std::span<Coordinate* const> columns) {
  const CpuTarget target = ActiveCpuTarget();
  if (IsWordCall(columns, bits) && bits <= std::numeric_limits<Coordinate>::digits) {
    if constexpr (sizeof(Coordinate) == 4) {
      if (DecodeDirectly(target, curve, keys, bits, columns)) return absl::OkStatus();
    }
    if (SuitsPoints(target, curve, columns.size(), keys.size()) &&
        DecodePoints(curve, keys, bits, columns)) {
      return absl::OkStatus();
    }
  }
  return DecodeBatch(curve, keys, bits, columns);
}

}  // namespace

template <typename Coordinate, typename KeyUnit>
absl::Status EncodeByFormula(const CurveFormula& formula,
                             std::span<const Coordinate* const> columns, int bits,
                             std::span<KeyUnit> keys) {
  LAKECURVE_ASSIGN_OR_RETURN(const size_t row_count, CountRows(columns, bits, keys));
  const CpuTarget target = ActiveCpuTarget();
  if (target != CpuTarget::kScalar &&
      EncodeSliced({target, formula.step(target), bits, row_count}, columns, keys.data())) {
    return absl::OkStatus();
  }
  return EncodeRows(formula, columns, bits, row_count, keys.data());
}

template absl::Status EncodeByFormula(const CurveFormula&, std::span<const uint32_t* const>, int,
                                      std::span<uint64_t>);
template absl::Status EncodeByFormula(const CurveFormula&, std::span<const uint64_t* const>, int,
                                      std::span<uint64_t>);
template absl::Status EncodeByFormula(const CurveFormula&, std::span<const uint32_t* const>, int,
                                      std::span<uint8_t>);
template absl::Status EncodeByFormula(const CurveFormula&, std::span<const uint64_t* const>, int,
                                      std::span<uint8_t>);

}  // namespace internal

absl::Status EncodeKeys(Curve curve, std::span<const uint32_t* const> columns, int bits,
                        std::span<uint64_t> keys) {
  return internal::EncodeWords(curve, columns, bits, keys);
}

absl::Status EncodeKeys(Curve curve, std::span<const uint64_t* const> columns, int bits,
                        std::span<uint64_t> keys) {
  return internal::EncodeWords(curve, columns, bits, keys);
}

absl::Status EncodeKeyBytes(Curve curve, std::span<const uint32_t* const> columns, int bits,
                            std::span<uint8_t> keys) {
  return internal::EncodeByFormula(internal::FormulaOf(curve), columns, bits, keys);
}

absl::Status EncodeKeyBytes(Curve curve, std::span<const uint64_t* const> columns, int bits,
                            std::span<uint8_t> keys) {
  return internal::EncodeByFormula(internal::FormulaOf(curve), columns, bits, keys);
}

absl::Status DecodeKeys(Curve curve, std::span<const uint64_t> keys, int bits,
                        std::span<uint32_t* const> columns) {
  return internal::DecodeWords(curve, keys, bits, columns);
}

absl::Status DecodeKeys(Curve curve, std::span<const uint64_t> keys, int bits,
                        std::span<uint64_t* const> columns) {
  return internal::DecodeWords(curve, keys, bits, columns);
}

absl::Status DecodeKeyBytes(Curve curve, std::span<const uint8_t> keys, int bits,
                            std::span<uint32_t* const> columns) {
  return internal::DecodeBatch(curve, keys, bits, columns);
}

absl::Status DecodeKeyBytes(Curve curve, std::span<const uint8_t> keys, int bits,
                            std::span<uint64_t* const> columns) {
  return internal::DecodeBatch(curve, keys, bits, columns);
}

}  // namespace lakecurve
