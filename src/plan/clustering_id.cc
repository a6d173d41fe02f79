// The id is the start of the SHA-256 of a JSON text, whose every byte is thus a stored format:
//
//   [["day", "caf\u00e9"], [1.0, 2.5], "hilbert"]       or with field ids      [[3, 7], ...]

#include <charconv>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/utf8.h"
#include "key/check_spec.h"
#include "lakecurve/plan/plan.h"
#include "plan/sha256.h"

namespace lakecurve {
namespace {

using internal::Cat;

constexpr size_t kIdDigits = 12;

// Anything but printable ASCII is escaped, as UTF-16.
std::string JsonString(std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  const auto escape = [](uint32_t unit) { return Cat("\\u", absl::Hex(unit, absl::kZeroPad4)); };
  std::string json = "\"";
  while (!text.empty()) {
    const auto [code, size, valid] = internal::FirstCharacter(text);
    if (const size_t special = kSpecial.find(text[0]); special != std::string_view::npos) {
      json += {'\\', kLetters[special]};
    } else if (!valid) {
      json += escape(0xdc00 + static_cast<uint8_t>(text[0]));  // As no character is spelt.
    } else if (code >= ' ' && code <= '~') {
      json += text[0];
    } else if (code <= 0xffff) {
      json += escape(code);
    } else {
      json += escape(0xd800 + ((code - 0x10000) >> 10)) + escape(0xdc00 + (code & 0x3ff));
    }
    text.remove_prefix(size);
  }
  return json + '"';
}

// The fewest digits that give the weight back, with at least one after the point.
std::string JsonWeight(double weight) {
  char digits[32];
  const std::string json(
      digits, std::to_chars(digits, std::end(digits), weight, std::chars_format::fixed).ptr);
  return json.find('.') == std::string::npos ? json + ".0" : json;
}

}  // namespace

absl::StatusOr<std::string> ClusteringId(const KeySpec& spec, std::span<const int64_t> field_ids) {
  LAKECURVE_RETURN_IF_ERROR(internal::CheckSpec(spec));
  if (!field_ids.empty() && field_ids.size() != spec.columns.size()) {
    return internal::Invalid("there are ", field_ids.size(), " field ids for ", spec.columns.size(),
                             " key columns");
  }
  std::vector<std::string> columns;
  std::vector<std::string> weights;
  for (size_t c = 0; c < spec.columns.size(); ++c) {
    columns.push_back(field_ids.empty() ? JsonString(spec.columns[c].name) : Cat(field_ids[c]));
    weights.push_back(JsonWeight(spec.columns[c].weight));
  }
  const std::string json = Cat("[[", absl::StrJoin(columns, ", "), "], [",
                               absl::StrJoin(weights, ", "), "], \"", FormatOrder(spec), "\"]");
  return internal::Sha256Hex(json).substr(0, kIdDigits);
}

}  // namespace lakecurve
