// One value read back from a column.

#ifndef LAKECURVE_COLUMN_SCALAR_H_
#define LAKECURVE_COLUMN_SCALAR_H_

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>

#include "absl/numeric/int128.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/type.h"

namespace lakecurve {

class ColumnView;

// A value or a null, with its type. Owns an exact copy, so it may outlive its column. Each `As`
// call gives nothing for a null, for another kind of type, or for a number that does not fit.
//
//   Scalar day = days.At(0);
//   if (std::optional<int64_t> count = day.AsInt64()) std::cout << day << " is day " << *count;
class LAKECURVE_EXPORT Scalar {
 public:
  // A null of Type::kNull.
  Scalar() = default;

  Type type() const { return type_; }
  bool is_null() const { return !bytes_.has_value(); }

  std::optional<bool> AsBool() const;

  // An integer, or the count of a date's, time's, timestamp's or duration's units.
  std::optional<int64_t> AsInt64() const;
  std::optional<uint64_t> AsUint64() const;

  // A float exactly, or an integer or a decimal rounded.
  std::optional<double> AsDouble() const;

  // A decimal times 10^scale: 1250 for 12.50.
  std::optional<absl::int128> AsUnscaledDecimal() const;

  // The bytes of a string, a binary or a UUID. For any other type, those that ColumnView::Fixed
  // takes, which is the way to read a decimal of more than 128 bits.
  std::optional<std::string> AsBytes() const { return bytes_; }

  // For people: NULL, 12.50, 2013-01-01 05:00:00, a string as it is, a binary in hex.
  std::string ToString() const;
  friend LAKECURVE_EXPORT std::ostream& operator<<(std::ostream& out, const Scalar& scalar);

  // Whether the types are the same and the values tie in its order, as two nulls or two NaNs do.
  bool operator==(const Scalar& other) const;

 private:
  friend class ColumnView;

  ColumnView view() const;

  Type type_;
  std::optional<std::string> bytes_;
};

}  // namespace lakecurve

#endif  // LAKECURVE_COLUMN_SCALAR_H_
