#include "sql/string_text.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"

namespace lakecurve::internal {
namespace {

// Takes `marker` and exactly `digits` digits off the front of `rest`, if they are there.
std::optional<char32_t> TakeCode(std::string_view& rest, std::string_view marker, size_t digits,
                                 int base) {
  const size_t size = marker.size() + digits;
  if (!rest.starts_with(marker) || rest.size() < size) return std::nullopt;
  uint32_t code = 0;
  const char* const end = rest.data() + size;
  if (std::from_chars(end - digits, end, code, base).ptr != end) return std::nullopt;
  rest.remove_prefix(size);
  return code;
}

// Takes \uXXXX, two of them for a surrogate pair, \UXXXXXXXX, or three octal digits below 128.
std::optional<char32_t> TakeNumberedCharacter(std::string_view& rest) {
  std::optional<char32_t> code = TakeCode(rest, "\\u", 4, 16);
  if (code && *code >> 10 == 0x36) {
    std::string_view after = rest;
    if (const auto low = TakeCode(after, "\\u", 4, 16); low && *low >> 10 == 0x37) {
      rest = after;
      return 0x10000 + ((*code & 0x3ff) << 10 | (*low & 0x3ff));
    }
  }
  if (!code) code = TakeCode(rest, "\\U", 8, 16);
  if (!code && (rest.starts_with("\\0") || rest.starts_with("\\1"))) {
    code = TakeCode(rest, "\\", 3, 8);
  }
  return code && (IsSurrogate(*code) || *code > kMaxCodePoint) ? '?' : code;
}

std::string Unescape(std::string_view quoted, bool joins_strings) {
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr char kControls[] = {'\0', '\b', '\n', '\r', '\t', '\x1a'};
  std::string text;
  for (std::string_view rest = quoted.substr(1, quoted.size() - 2); !rest.empty();) {
    if (const std::optional<char32_t> code = TakeNumberedCharacter(rest)) {
      AppendCharacter(*code, text);
    } else if (rest.size() > 1 && rest[0] == '\\') {
      if (rest[1] == '%' || rest[1] == '_') text += '\\';  // These stay escaped, for LIKE.
      const size_t control = kLetters.find(rest[1]);
      text += control == std::string_view::npos ? rest[1] : kControls[control];
      rest.remove_prefix(2);
    } else if (rest.size() > 1 && rest[0] == quoted[0]) {
      if (!joins_strings) text += quoted[0];
      rest.remove_prefix(2);
    } else {
      text += rest[0];
      rest.remove_prefix(1);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> TextsOf(const Token& string, Dialect dialect) {
  std::vector<std::string> texts;
  if (string.text[0] == '$') return {string.Unquoted()};
  if (dialect != Dialect::kSpark && !string.has_escapes) texts.push_back(string.Unquoted());
  if (dialect != Dialect::kSpark && dialect != Dialect::kAny && !texts.empty()) return texts;
  for (const bool joins_strings : {false, true}) {
    std::string text = Unescape(string.text, joins_strings);
    if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  return texts;
}

std::optional<std::vector<Constant>> ArrayItems(const Constant& array) {
  absl::string_view text = array.text;
  if (array.kind != Constant::kString || !absl::ConsumePrefix(&text, "{") ||
      !absl::ConsumeSuffix(&text, "}") || text.empty() ||
      text.find_first_of("{}\"\\") != text.npos) {
    return std::nullopt;
  }
  std::vector<Constant> items;
  for (const absl::string_view item : absl::StrSplit(text, ',')) {
    const std::string bare(absl::StripAsciiWhitespace(item));
    items.push_back(IsOneOf(bare, "NULL") ? Constant{} : Constant{Constant::kString, bare});
  }
  return items;
}

}  // namespace lakecurve::internal
