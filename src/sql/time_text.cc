#include "sql/time_text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"

namespace lakecurve::internal {
namespace {

// Reads from the front of a text. After a mismatch, finished() stays false.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool Accept(std::string_view choices) {
    if (rest_.empty() || choices.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void Require(bool condition) { ok_ &= condition; }
  bool AtDigit() const { return !rest_.empty() && absl::ascii_isdigit(rest_[0]); }

  int64_t Integer(int min_digits, int max_digits, int64_t max) {
    int64_t value = 0;
    int digits = 0;
    for (; digits < max_digits && AtDigit(); ++digits, rest_.remove_prefix(1)) {
      value = value * 10 + (rest_[0] - '0');
    }
    Require(digits >= min_digits && value <= max);
    return value;
  }

  std::string_view rest() const { return rest_; }
  bool ok() const { return ok_; }
  bool finished() const { return ok_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

int64_t ScanDate(Scanner& in) {
  const bool negative = in.Accept("-");
  const int64_t year = in.Integer(4, 12, INT64_MAX) * (negative ? -1 : 1);
  in.Require(in.Accept("-/"));
  const int64_t month = in.Integer(1, 2, 12);
  in.Require(in.Accept("-/"));
  const int64_t day = in.Integer(1, 2, 31);
  const absl::CivilDay date(year, month, day);
  in.Require(date.month() == month && date.day() == day);
  return date - absl::CivilDay(1970, 1, 1);
}

int64_t ScanTime(Scanner& in) {
  int64_t seconds = in.Integer(1, 2, 24) * 3600;
  in.Require(in.Accept(":"));
  seconds += in.Integer(1, 2, 59) * 60;
  int64_t fraction = 0;
  if (in.Accept(":")) {
    seconds += in.Integer(1, 2, 59);
    if (in.Accept(".")) {
      for (int64_t unit = kNanosecondsPerSecond / 10; unit > 0 && in.AtDigit(); unit /= 10) {
        fraction += in.Integer(1, 1, 9) * unit;
      }
    }
  }
  const int64_t nanoseconds = seconds * kNanosecondsPerSecond + fraction;
  in.Require(nanoseconds <= kNanosecondsPerDay);
  return nanoseconds;
}

void ScanZone(Scanner& in, DateTime& result) {
  in.Accept(" ");
  if (in.rest().empty()) return;
  result.offset_seconds = ParseOffset(in.rest());
  result.has_named_zone = !result.offset_seconds;
  in.Require(result.offset_seconds || absl::ascii_isalpha(in.rest()[0]));
}

std::string_view Trim(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

std::optional<DateTime> ParseDateTime(std::string_view text) {
  Scanner in(Trim(text));
  DateTime result{.days = ScanDate(in)};
  if (in.Accept(" Tt")) {
    if (in.AtDigit()) result.nanoseconds = ScanTime(in);
    ScanZone(in, result);
  } else {
    in.Require(in.rest().empty());
  }
  return in.ok() ? std::optional(result) : std::nullopt;
}

std::optional<int64_t> ParseOffset(std::string_view text) {
  if (text == "Z" || text == "z" || text == "UTC" || text == "utc" || text == "GMT") return 0;
  Scanner in(text);
  const bool west = in.Accept("-");
  in.Require(west || in.Accept("+"));
  int64_t minutes = in.Integer(1, 2, 23) * 60;
  if (in.Accept(":") || in.AtDigit()) minutes += in.Integer(2, 2, 59);
  return in.finished() ? std::optional(minutes * (west ? -60 : 60)) : std::nullopt;
}

std::optional<int64_t> ParseTimeOfDay(std::string_view text) {
  Scanner in(Trim(text));
  const int64_t nanoseconds = ScanTime(in);
  return in.finished() ? std::optional(nanoseconds) : std::nullopt;
}

std::optional<DateShift> ParseDateShift(std::string_view text) {
  constexpr std::pair<const char*, DateShift> kUnits[] = {
      {"day", {1}}, {"week", {7}}, {"month", {1, true}}, {"year", {12, true}}};
  const std::string lower = absl::AsciiStrToLower(std::string(text));
  const std::vector<std::string> words = absl::StrSplit(lower, ' ', absl::SkipEmpty());
  int32_t count = 0;
  if (words.size() != 2 || !absl::SimpleAtoi(words[0], &count)) return std::nullopt;
  for (const auto& [name, unit] : kUnits) {
    if (absl::StripSuffix(words[1], "s") == name)
      return DateShift{count * unit.count, unit.in_months};
  }
  return std::nullopt;
}

std::optional<std::string> ShiftDate(std::string_view date, DateShift shift) {
  const std::optional<DateTime> parsed = ParseDateTime(date);
  if (!parsed || parsed->nanoseconds != 0) return std::nullopt;
  const absl::CivilDay from = absl::CivilDay(1970, 1, 1) + parsed->days;
  const absl::CivilDay to =
      shift.in_months ? absl::CivilDay(from.year(), from.month() + shift.count, from.day())
                      : from + shift.count;
  if ((shift.in_months && to.day() != from.day()) || to.year() < 1000 || to.year() > 9999) {
    return std::nullopt;
  }
  return absl::FormatCivilTime(to);
}

}  // namespace lakecurve::internal
