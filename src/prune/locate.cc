#include "prune/locate.h"

#include <algorithm>
#include <array>

#include "absl/numeric/int128.h"
#include "base/bytes.h"
#include "column/ordinal.h"

namespace lakecurve::internal {
namespace {

// Two's complement, most significant word first, with room for kMaxDigits: more than any column can
// hold.
using WideInteger = std::array<uint64_t, 5>;
constexpr int64_t kMaxDigits = 80;
constexpr int64_t kWordDigits = 19;

// Treats the first `size` words as the whole number.
void MultiplyAdd(WideInteger& number, uint64_t factor, uint64_t carry,
                 size_t size = std::tuple_size_v<WideInteger>) {
  while (size-- > 0) {
    const absl::uint128 product = absl::uint128(number[size]) * factor + carry;
    number[size] = absl::Uint128Low64(product);
    carry = absl::Uint128High64(product);
  }
}

Interval Outside(bool below) {
  const Value end = below ? LeastValue() : BeyondAllValues();
  return {end, end};
}

Interval LocateInteger(Type type, WideInteger integer) {
  const size_t words = HasOrdinals(type) ? 1 : type.byte_width() / 8;
  const size_t spare = integer.size() - words;
  // Adding half of the range is what flips the sign bit of a number that fits.
  if (!type.is_unsigned_integer() && type.id() != Type::kBool) {
    MultiplyAdd(integer, 1, kSignBit, spare + 1);
  }
  if (std::any_of(integer.begin(), integer.begin() + spare, [](uint64_t w) { return w != 0; })) {
    return Outside(integer[0] >= kSignBit);
  }
  if (HasOrdinals(type)) {
    return {Value::Ordinal(integer.back()), Successor(type, Value::Ordinal(integer.back()))};
  }
  Value value = Value::Bytes(std::string(8 * words, '\0'));
  for (size_t w = 0; w < words; ++w) StoreBigEndian(integer[spare + w], 8, &value.bytes[8 * w]);
  return {value, Successor(type, value)};
}

}  // namespace

Interval Locate(const Number& number, Type type, Rounding rounding) {
  const auto& [negative, digits, exponent] = number;
  const int64_t size = std::ssize(digits);
  const int64_t whole_digits = digits.empty() ? 0 : size + exponent + type.scale();
  if (whole_digits > kMaxDigits) return Outside(negative);
  const bool exact = whole_digits >= size;

  WideInteger floor{};
  for (int64_t i = 0; i < whole_digits;) {
    uint64_t factor = 1;
    uint64_t word = 0;
    for (const int64_t end = std::min(whole_digits, i + kWordDigits); i < end; ++i, factor *= 10) {
      word = word * 10 + (i < size ? digits[i] - '0' : 0);
    }
    MultiplyAdd(floor, factor, word);
  }
  if (negative) {
    for (uint64_t& word : floor) word = ~word;
    MultiplyAdd(floor, 1, exact ? 1 : 0);
  }
  if (exact || rounding == Rounding::kDown) return LocateInteger(type, floor);

  WideInteger ceiling = floor;
  MultiplyAdd(ceiling, 1, 1);
  Interval interval = LocateInteger(type, ceiling);
  if (rounding == Rounding::kExact) interval.end = interval.begin;
  return interval;
}

}  // namespace lakecurve::internal
