// Turns the physical values of one leaf into those of another, where a table's type is not its
// file's. No value changes, but that INT96 is cut to microseconds, as Spark reads it.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_CONVERSION_H_
#define LAKECURVE_SRC_PARQUET_LEAF_CONVERSION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "lakecurve/column/type.h"
#include "parquet/schema.h"

namespace lakecurve::internal {

class Conversion {
 public:
  using Room = std::array<char, 32>;

  // Converts among integers and decimals, among dates and timestamps, among times, among strings
  // and binaries, and among integers and floats. Of any other pair of types, only nulls convert.
  // A date or time before `first_day` is in another calendar, and is refused.
  static absl::StatusOr<Conversion> Make(const ::parquet::ColumnDescriptor& from,
                                         const ::parquet::ColumnDescriptor& to,
                                         std::optional<int64_t> first_day);

  bool is_identity() const { return kind_ == Kind::kIdentity; }

  // The result points into `value` or `room`. Throws if the other leaf cannot hold the value.
  std::string_view Apply(std::string_view value, Room& room) const;

 private:
  enum class Kind : uint8_t { kIdentity, kBytes, kText, kCount, kFloat, kOnlyNulls };

  struct Form {
    Type type;
    ::parquet::Type::type physical;
    size_t width;
  };

  Conversion(Form from, Form to, std::string name) : from_(from), to_(to), name_(std::move(name)) {}

  void Scale(absl::int128 from_unit, absl::int128 to_unit);
  absl::int128 CountOf(std::string_view value) const;
  std::string_view ApplyToCount(std::string_view value, Room& room) const;
  std::string_view ApplyToFloat(std::string_view value, Room& room) const;
  [[noreturn]] void ThrowInexact() const;

  Form from_;
  Form to_;
  std::string name_;
  Kind kind_ = Kind::kIdentity;
  // A count is divided, must then lie from least_ to most_, and is multiplied.
  absl::int128 divisor_ = 1;
  absl::int128 least_ = 0;
  absl::int128 most_ = 0;
  absl::int128 multiplier_ = 1;
  absl::int128 first_shared_ = absl::Int128Min();
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_CONVERSION_H_
