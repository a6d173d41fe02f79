#include "lakecurve/column/name.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "column/name_list.h"

namespace lakecurve {
namespace {

using internal::Cat;
using internal::Invalid;
using internal::NameList;

constexpr size_t kMaxComparedBytes = 128;  // Bounds the work of a suggestion.
constexpr size_t kMaxListedNames = 12;

bool NeedsQuotes(std::string_view part) {
  return part.empty() || part.find_first_of(".,:\"") != std::string_view::npos ||
         absl::ascii_isspace(part.front()) || absl::ascii_isspace(part.back());
}

// Takes one part off the front of `rest`, up to its dot.
absl::StatusOr<std::string> TakePart(std::string_view& rest) {
  if (!rest.starts_with('"')) {
    std::string part(rest.substr(0, rest.find('.')));
    if (part.empty()) return Invalid("a part is empty");
    rest.remove_prefix(part.size());
    return part;
  }
  std::string part;
  while (true) {
    const size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) return Invalid("a quote is not closed");
    part += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (rest.empty() || rest.front() == '.') return part;
    if (rest.front() != '"') return Invalid("text follows a closing quote");
    part += '"';
  }
}

// Levenshtein distance, ignoring case.
size_t EditDistance(std::string_view a, std::string_view b) {
  a = a.substr(0, kMaxComparedBytes);
  b = b.substr(0, kMaxComparedBytes);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool same = absl::ascii_tolower(from) == absl::ascii_tolower(b[j]);
      const size_t best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

absl::Status NoSuchColumn(const NameList& names, std::string_view wanted) {
  std::string message = Cat("no column is called '", wanted, "'");
  if (names.size() == 0) return absl::NotFoundError(Cat(message, "; there are no columns"));
  std::vector<size_t> distances(names.size());
  for (size_t i = 0; i < names.size(); ++i) distances[i] = EditDistance(names[i], wanted);
  const auto least = std::ranges::min_element(distances);
  const std::string& nearest = names[least - distances.begin()];
  if (*least <= std::max<size_t>(2, wanted.size() / 2)) {
    return absl::NotFoundError(Cat(message, "; did you mean '", nearest, "'?"));
  }
  message += Cat("; the nearest is '", nearest, "', of ");
  for (size_t i = 0; i < std::min(names.size(), kMaxListedNames); ++i) {
    message += Cat(i > 0 ? ", " : "", names[i]);
  }
  if (names.size() > kMaxListedNames) {
    message += Cat(" and ", names.size() - kMaxListedNames, " more");
  }
  return absl::NotFoundError(message);
}

// Nothing if no name is `spelling`, and an error if several are.
std::optional<absl::StatusOr<size_t>> FindOnly(const NameList& names, std::string_view wanted,
                                               std::string_view spelling, bool ignore_case) {
  std::optional<size_t> found;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    // Names such as price_1 and price_2 mostly differ at the end. Letter case is in bit 5.
    if (name.size() != spelling.size()) continue;
    if (!name.empty() && (name.back() | 0x20) != (spelling.back() | 0x20)) continue;
    if (ignore_case ? !absl::EqualsIgnoreCase(name, internal::ToAbsl(spelling))
                    : name != spelling) {
      continue;
    }
    if (found) {
      return Invalid("column name '", wanted, "' is ambiguous: it fits both '", names[*found],
                     "' and '", name, "'");
    }
    found = i;
  }
  if (!found) return std::nullopt;
  return *found;
}

}  // namespace

std::string JoinColumnName(std::span<const std::string> path) {
  std::string name;
  for (const std::string& part : path) {
    if (!name.empty()) name += '.';
    name += NeedsQuotes(part) ? Cat("\"", absl::StrReplaceAll(part, {{"\"", "\"\""}}), "\"") : part;
  }
  return name;
}

absl::StatusOr<std::vector<std::string>> SplitColumnName(std::string_view name) {
  std::vector<std::string> path;
  for (std::string_view rest = name;; rest.remove_prefix(1)) {
    absl::StatusOr<std::string> part = TakePart(rest);
    if (!part.ok()) return internal::WithContext(Cat("column name '", name, "'"), part.status());
    path.push_back(*std::move(part));
    if (rest.empty()) return path;
  }
}

absl::StatusOr<size_t> NameList::Find(std::string_view wanted) const {
  if (auto found = FindOnly(*this, wanted, wanted, /*ignore_case=*/false)) return *std::move(found);
  const absl::StatusOr<std::vector<std::string>> path = SplitColumnName(wanted);
  const std::string whole[] = {std::string(wanted)};
  const std::string as_top_level = JoinColumnName(whole);
  const std::string as_path = path.ok() ? JoinColumnName(*path) : as_top_level;
  for (const bool ignore_case : {false, true}) {
    for (const std::string_view spelling : {std::string_view(as_path), {as_top_level}}) {
      if (!ignore_case && spelling == wanted) continue;
      if (auto found = FindOnly(*this, wanted, spelling, ignore_case)) return *std::move(found);
    }
  }
  return path.ok() ? NoSuchColumn(*this, wanted) : path.status();
}

absl::StatusOr<size_t> FindColumn(std::span<const std::string> names, std::string_view wanted) {
  return NameList{.others = names}.Find(wanted);
}

absl::StatusOr<size_t> FindColumn(std::span<const Field> fields, std::string_view wanted) {
  return NameList{.fields = fields}.Find(wanted);
}

}  // namespace lakecurve
