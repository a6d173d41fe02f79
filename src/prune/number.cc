#include "prune/number.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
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

bool ConsumeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view ConsumeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, absl::ascii_isdigit));
  text.remove_prefix(digits.size());
  return digits;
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

std::optional<std::string> ParseHex(std::string_view text) {
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (const char* pair = text.data(); pair != text.data() + text.size(); pair += 2) {
    uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::optional<int64_t> ParseRadixInteger(std::string_view text) {
  if (text.size() < 3 || text[0] != '0') return std::nullopt;
  const char radix = absl::ascii_tolower(text[1]);
  if (radix != 'x' && radix != 'b') return std::nullopt;
  std::string digits(text.substr(2));
  std::erase(digits, '_');
  uint64_t number = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number, radix == 'x' ? 16 : 2);
  if (error != std::errc() || end != last || number > INT64_MAX) return std::nullopt;
  return number;
}

std::optional<Number> Number::Parse(std::string_view text) {
  Number number{.negative = ConsumeSign(text), .digits = std::string(ConsumeDigits(text))};
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view fraction = ConsumeDigits(text);
    number.digits += fraction;
    number.exponent -= static_cast<int64_t>(fraction.size());
  }
  if (number.digits.empty()) return std::nullopt;

  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool negative = ConsumeSign(text);
    if (text.empty() || !absl::ascii_isdigit(text[0])) return std::nullopt;
    int64_t power = 0;
    for (const char digit : ConsumeDigits(text)) {
      power = std::min(power * 10 + (digit - '0'), int64_t{1} << 48);
    }
    number.exponent += negative ? -power : power;
  }
  if (!text.empty()) return std::nullopt;

  number.digits.erase(0, number.digits.find_first_not_of('0'));
  if (number.digits.empty()) return Number{};
  for (; number.digits.back() == '0'; ++number.exponent) number.digits.pop_back();
  return number;
}

Interval Number::Locate(Type type, Rounding rounding) const {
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
  if (exact || rounding == kDown) return LocateInteger(type, floor);

  WideInteger ceiling = floor;
  MultiplyAdd(ceiling, 1, 1);
  Interval interval = LocateInteger(type, ceiling);
  if (rounding == kExact) interval.end = interval.begin;
  return interval;
}

}  // namespace lakecurve::internal
