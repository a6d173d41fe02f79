// Decimal numbers of any size, kept exact so that a constant is never narrowed to fit a column.

#ifndef LAKECURVE_SRC_SQL_NUMBER_H_
#define LAKECURVE_SRC_SQL_NUMBER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// The bytes that pairs of hex digits spell.
std::optional<std::string> ParseHex(std::string_view text);

// Such as 0x1f or 0b11, which DuckDB and Postgres cast from text.
LAKECURVE_EXPORT std::optional<int64_t> ParseRadixInteger(std::string_view text);

// digits * 10^exponent.
struct Number {
  // Takes [+-]digits[.digits][e[+-]digits], with digits on at least one side of the point.
  static std::optional<Number> Parse(std::string_view text);

  // The shortest decimal that reads back as `value`. REQUIRES: it is finite.
  static Number Of(double value);

  bool negative = false;
  std::string digits;  // No zero at either end; empty for zero.
  int64_t exponent = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_NUMBER_H_
