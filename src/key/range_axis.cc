// Scale::kRange. Values are spread linearly between the sample's ends. Strings count as the number
// that their first bytes spell, after any prefix that the two ends share.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "base/vectorized.h"
#include "column/value.h"
#include "key/axis.h"
#include "rank/heads.h"

namespace lakecurve::internal {
namespace {

bool IsFinite(Type type, uint64_t ordinal) {
  return !type.is_float() || std::isfinite(OrdinalToDouble(ordinal));
}

// Turns each of a block's shares of the axis into a coordinate. A share is clamped to [0, 1), and
// NaN counts as greatest. Narrow coordinates need only its first 32 bits, and so it vectorises.
template <typename Coordinate, typename ShareOfRow>
void PlaceShares(AxisShape shape, size_t size, ShareOfRow share_of_row, Coordinate* out) {
  Vectorized([=] {
    if constexpr (sizeof(Coordinate) == 4) {
      double scaled[kBlockRows];
      for (size_t i = 0; i < size; ++i) {
        const double unclamped = share_of_row(i) * 0x1p32;
        scaled[i] = unclamped < UINT32_MAX ? unclamped : UINT32_MAX;
      }
      for (size_t i = 0; i < size; ++i) {
        // AVX2 converts only to signed integers.
        const auto centred = static_cast<int32_t>(std::floor(std::max(scaled[i], 0.0)) - 0x1p31);
        out[i] = shape.NarrowCoordinate(centred ^ 0x80000000);
      }
    } else {
      for (size_t i = 0; i < size; ++i) {
        const double share = std::max(share_of_row(i), 0.0);
        out[i] = shape.Coordinate(share < 1 ? static_cast<uint64_t>(share * 0x1p64) : UINT64_MAX);
      }
    }
  });
}

class RangeAxis final : public Axis {
 public:
  RangeAxis(AxisShape shape, Value least, Value greatest)
      : shape_(shape),
        least_(std::move(least)),
        greatest_(std::move(greatest)),
        heads_(least_.bytes, greatest_.bytes) {}

  absl::Status Map(const Block& block, uint32_t* out) const override { return MapAs(block, out); }
  absl::Status Map(const Block& block, uint64_t* out) const override { return MapAs(block, out); }

  size_t CountOutOfRange(const ColumnView& rows) const override {
    return CountOutside(rows, least_, greatest_);
  }

  void Write(ByteWriter& out) const override {
    WriteValue(shape_.type, least_, out);
    WriteValue(shape_.type, greatest_, out);
  }

 private:
  template <typename Coordinate>
  absl::Status MapAs(const Block& block, Coordinate* out) const {
    const auto fill = [&](auto share_of_row) {
      PlaceShares(shape_, block.size(), share_of_row, out);
    };
    // Each whole number gets an equal stretch of the axis.
    const auto whole_numbers = [&](uint64_t low, uint64_t high, const uint64_t* numbers) {
      const double count = static_cast<double>(high - low) + 1;
      fill([=](size_t i) {
        return IntegerToDouble(numbers[i] > low ? numbers[i] - low : 0) / count;
      });
    };
    // Halving first keeps the widest range finite. The least width keeps 0 / 0 away.
    const auto real_numbers = [&](double low, double high, auto number_of_row) {
      const double width = std::max(high > low ? high / 2 - low / 2 : 1, DBL_TRUE_MIN);
      fill([=](size_t i) { return (number_of_row(i) / 2 - low / 2) / width; });
    };
    const uint64_t* const ordinals = block.ordinals().data();
    if (!greatest_.valid) {
      fill([](size_t) { return 0.5; });
    } else if (shape_.type.is_float()) {
      real_numbers(OrdinalToDouble(least_.ordinal), OrdinalToDouble(greatest_.ordinal),
                   [=](size_t i) { return OrdinalToDouble(ordinals[i]); });
    } else if (HasOrdinals(shape_.type)) {
      whole_numbers(least_.ordinal, greatest_.ordinal, ordinals);
    } else if (shape_.type.id() == Type::kDecimal) {
      real_numbers(
          LongDecimalToDouble(least_.bytes), LongDecimalToDouble(greatest_.bytes),
          [&](size_t i) { return block.is_null(i) ? 0 : LongDecimalToDouble(block.bytes()[i]); });
    } else {
      uint64_t heads[kBlockRows];
      heads_.OfEach(block.bytes(), heads);
      whole_numbers(heads_.Of(least_.bytes), heads_.Of(greatest_.bytes), heads);
    }
    block.FillNulls(Coordinate{0}, out);
    return absl::OkStatus();
  }

  AxisShape shape_;
  Value least_;  // Both are null if the sample had no finite value.
  Value greatest_;
  Heads heads_;
};

}  // namespace

AxisOr FitRangeAxis(AxisShape shape, const ColumnView& sample) {
  Value least;
  Value greatest;
  Block block;
  const auto widen = [&](size_t row, const auto& value, const auto& low, const auto& high) {
    if (!least.valid || value < low) least = ValueAt(block, shape.type, row);
    if (!greatest.valid || high < value) greatest = ValueAt(block, shape.type, row);
  };
  ForEachBlock(sample, [&](size_t, const ColumnView& rows) {
    block.Read(rows);
    for (size_t i = 0; i < block.size(); ++i) {
      if (block.is_null(i)) continue;
      if (!HasOrdinals(shape.type)) {
        widen(i, block.bytes()[i], least.bytes, greatest.bytes);
      } else if (IsFinite(shape.type, block.ordinals()[i])) {
        widen(i, block.ordinals()[i], least.ordinal, greatest.ordinal);
      }
    }
  });
  return std::make_unique<RangeAxis>(shape, std::move(least), std::move(greatest));
}

AxisOr ReadRangeAxis(AxisShape shape, ByteReader& in) {
  Value least = ReadValue(shape.type, in);
  Value greatest = ReadValue(shape.type, in);
  const bool finite = !greatest.valid || (IsFinite(shape.type, least.ordinal) &&
                                          IsFinite(shape.type, greatest.ordinal));
  in.Require(least.valid == greatest.valid && least <= greatest && finite, "a range is invalid");
  LAKECURVE_RETURN_IF_ERROR(in.status());
  return std::make_unique<RangeAxis>(shape, std::move(least), std::move(greatest));
}

}  // namespace lakecurve::internal
