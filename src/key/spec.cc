#include "lakecurve/key/spec.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "key/check_spec.h"
#include "key/model.h"
#include "lakecurve/column/name.h"

namespace lakecurve {
namespace {

using internal::Cat;
using internal::Invalid;
using internal::ToAbsl;

constexpr std::string_view kOrderNames[] = {
    "hilbert",
    "zorder",
    "linear",
    "tiles",
    "skilling",
    "iceberg-zorder",
    "iceberg-zorder-1.11",
    "iceberg-hilbert",
    "delta-zorder",
    "delta-hilbert",
    "geo-hilbert",
    "geohash",
    "learned",
};
static_assert(std::size(kOrderNames) == static_cast<size_t>(internal::kLastOrder) + 1);

constexpr std::string_view kScaleNames[] = {"rank", "range", "raw"};

template <typename Enum>
std::string_view NameOf(std::span<const std::string_view> names, Enum value) {
  return static_cast<size_t>(value) < names.size() ? names[static_cast<size_t>(value)] : "unknown";
}

template <typename Enum>
absl::StatusOr<Enum> ParseName(std::span<const std::string_view> names, const char* noun,
                               std::string_view name) {
  std::string choices;
  for (size_t i = 0; i < names.size(); ++i) {
    if (absl::EqualsIgnoreCase(ToAbsl(name), ToAbsl(names[i]))) return static_cast<Enum>(i);
    choices += Cat(i > 0 ? ", " : "", names[i]);
  }
  return Invalid("unknown ", noun, " '", name, "'; choose from ", choices);
}

std::string_view Trim(std::string_view text) {
  return internal::ToStd(absl::StripAsciiWhitespace(ToAbsl(text)));
}

// The first `separator` outside double quotes, or the end of the text.
size_t FindUnquoted(std::string_view text, char separator) {
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == separator && !quoted) return i;
  }
  return text.size();
}

absl::StatusOr<KeyColumn> ParseKeyColumn(std::string_view item) {
  const size_t colon = FindUnquoted(item, ':');
  KeyColumn column{.name = std::string(Trim(item.substr(0, colon)))};
  if (column.name.empty()) return Invalid("the list of key columns has an empty name");
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<std::string> path, SplitColumnName(column.name));
  column.name = JoinColumnName(path);
  if (colon < item.size() && !absl::SimpleAtod(ToAbsl(item.substr(colon + 1)), &column.weight)) {
    return Invalid("in '", Trim(item), "' a number must follow the colon, as a weight; put double ",
                   "quotes round a name that holds a colon");
  }
  LAKECURVE_RETURN_IF_ERROR(internal::CheckWeight(column));
  return column;
}

}  // namespace

std::string_view OrderName(Order order) { return NameOf(kOrderNames, order); }
std::string_view ScaleName(Scale scale) { return NameOf(kScaleNames, scale); }

absl::StatusOr<Order> ParseOrder(std::string_view name) {
  return ParseName<Order>(kOrderNames, "order", name);
}

std::string FormatOrder(const KeySpec& spec) {
  std::string text(OrderName(spec.order));
  if (spec.order != Order::kLearned || spec.pattern.empty()) return text;
  text += ':';
  for (const uint8_t column : spec.pattern)
    text += column < 26 ? static_cast<char>('a' + column) : '?';
  return text;
}

absl::Status ParseOrder(std::string_view text, KeySpec& spec) {
  const size_t colon = std::min(text.find(':'), text.size());
  LAKECURVE_ASSIGN_OR_RETURN(const Order order, ParseOrder(text.substr(0, colon)));
  std::vector<uint8_t> pattern;
  if (colon < text.size()) {
    if (order != Order::kLearned) return Invalid("only the learned order takes a pattern");
    for (const char letter : text.substr(colon + 1))
      pattern.push_back(absl::ascii_tolower(letter) - 'a');
    if (pattern.empty() || std::ranges::max(pattern) >= internal::kMaxLearnedColumns) {
      return Invalid("in '", text,
                     "' the letters a to h must follow the colon, each for one of the ",
                     "key's columns");
    }
  }
  spec.order = order;
  spec.pattern = std::move(pattern);
  return absl::OkStatus();
}

absl::StatusOr<Scale> ParseScale(std::string_view name) {
  return ParseName<Scale>(kScaleNames, "scale", name);
}

absl::StatusOr<std::vector<KeyColumn>> ParseKeyColumns(std::string_view text) {
  std::vector<KeyColumn> columns;
  while (true) {
    const size_t comma = FindUnquoted(text, ',');
    LAKECURVE_ASSIGN_OR_RETURN(columns.emplace_back(), ParseKeyColumn(text.substr(0, comma)));
    if (comma == text.size()) return columns;
    text.remove_prefix(comma + 1);
  }
}

std::string FormatKeyColumns(const std::vector<KeyColumn>& columns) {
  std::string text;
  for (const KeyColumn& column : columns) {
    text += Cat(text.empty() ? "" : ",", column.name);
    if (column.weight == 1) continue;
    char digits[32];
    text += ':';
    text.append(digits, std::to_chars(digits, std::end(digits), column.weight).ptr);
  }
  return text;
}

}  // namespace lakecurve
