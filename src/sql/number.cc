#include "sql/number.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"

namespace lakecurve::internal {
namespace {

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

Number Number::Of(double value) {
  char text[32];
  return *Parse({text, std::to_chars(text, std::end(text), value).ptr});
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

}  // namespace lakecurve::internal
