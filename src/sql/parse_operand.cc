// The parser's part for values. Only columns and constants are of use to pruning, so arithmetic
// and calls are checked and passed over, and need no precedence. The one sum that is worked out is
// a date plus intervals; any other operator in the chain makes the whole unknown.

#include <utility>

#include "absl/strings/ascii.h"
#include "sql/number.h"
#include "sql/parser.h"
#include "sql/string_text.h"

namespace lakecurve::internal {
namespace {

constexpr std::string_view kOperators =
    "+ - * / % || && & | ^ # ~ << >> -> ->> ** // : !~ ~* !~* ~~ @> <@ ^@ DIV MOD";
constexpr std::string_view kIntervalUnits =
    "YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND "
    "SECONDS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS TO";
constexpr std::string_view kTimestampTypes =
    "TIMESTAMP TIMESTAMPTZ TIMESTAMP_NTZ TIMESTAMP_LTZ TIMESTAMP_NS DATETIME";

bool IsNumeric(const Constant& constant) {
  return constant.kind == Constant::kNumber || constant.kind == Constant::kDouble;
}

// Nothing for hex and for most suffixes, whose meanings differ between dialects.
std::optional<Constant> NumberConstant(std::string_view token) {
  std::string text(token);
  std::erase(text, '_');
  if (absl::ascii_toupper(text.back()) == 'L') text.pop_back();
  if (!Number::Parse(text)) return std::nullopt;
  constexpr size_t kMaxExactDigits = 38;  // DuckDB takes a longer number for a double.
  const bool is_double =
      text.find_first_of("eE") != std::string::npos || text.size() > kMaxExactDigits + 1;
  return Constant{is_double ? Constant::kDouble : Constant::kNumber, text};
}

// Nothing if the cast might change the value in a way of the engine's own, as by rounding.
std::optional<Constant> Cast(Constant constant, const Token& type, bool has_zone = false) {
  const auto as = [&](Constant::Kind kind) { return Constant{kind, std::move(constant.text)}; };
  if (constant.kind == Constant::kNull) return constant;
  if (constant.kind == Constant::kString) {
    if (type.Is("DATE TO_DATE")) return as(Constant::kDate);
    if (type.Is("TIME")) return as(Constant::kTime);
    if (type.Is(kTimestampTypes)) return as(has_zone ? Constant::kInstant : Constant::kTimestamp);
    if (type.Is("VARCHAR TEXT STRING UUID N")) return constant;
  } else if (!IsNumeric(constant)) {
    return std::nullopt;
  }
  if (!Number::Parse(constant.text)) return std::nullopt;
  if (type.Is("DOUBLE FLOAT8")) return as(Constant::kDouble);
  const bool is_integer = constant.text.find_first_of(".eE") == std::string::npos;
  if (is_integer && type.Is("INT INTEGER BIGINT LONG HUGEINT UBIGINT INT8")) {
    return as(Constant::kNumber);
  }
  return std::nullopt;
}

}  // namespace

Parser::Operand Parser::ParseArithmetic() {
  Operand operand = ParseSigned();
  while (Peek().Is(kOperators)) {
    const Token& sign = Take();
    std::optional<DateShift> shift = ParseSigned().shift;
    const std::optional<Constant> left = std::exchange(operand, {}).constant;
    if (!shift || !sign.Is("+ -") || !left || left->kind != Constant::kDate) continue;
    if (sign.Is("-")) shift->count = -shift->count;
    if (std::optional<std::string> date = ShiftDate(left->text, *shift)) {
      operand.constant = Constant{Constant::kDate, *std::move(date)};
    }
  }
  return operand;
}

Parser::Operand Parser::ParseSigned() {
  if (!Peek().Is("- + ~ !")) return ParsePostfix();
  const Nesting nesting(*this);
  const Token& sign = Take();
  Operand operand = ParseSigned();
  if (!operand.constant || !IsNumeric(*operand.constant) || !sign.Is("- +")) return {};
  if (sign.Is("-")) {
    std::string& text = operand.constant->text;
    const bool was_negative = text.starts_with('-');
    if (was_negative || text.starts_with('+')) text.erase(text.begin());
    if (!was_negative) text.insert(text.begin(), '-');
  }
  return operand;
}

Parser::Operand Parser::ParsePostfix() {
  Operand operand = ParsePrimary();
  while (true) {
    if (Accept("::")) {
      operand = ParseCastOf(operand);
      continue;
    }
    if (Peek().Is("[")) {
      SkipItem();
    } else if (Accept(". COLLATE")) {
      ParsePrimary();
    } else if (Peek().Is("AT") && Peek(1).Is("TIME") && Peek(2).Is("ZONE")) {
      position_ += 3;
      ParsePrimary();
    } else {
      return operand;
    }
    operand = {};
  }
}

Parser::Operand Parser::ParsePrimary() {
  const Token& token = Peek();
  if (token.kind == Token::kNumber) return {.constant = NumberConstant(Take().text)};
  if (token.kind == Token::kString) return {.constant = ParseString()};
  if (token.is_name()) return ParseWord();
  if (token.Is("(")) return ParseParentheses();
  if (token.kind == Token::kParameter) {
    Take();
    if (Peek().Is("{")) SkipItem();
  } else if (token.opens()) {
    SkipItem();
  } else {
    FailExpecting("a column or a value");
  }
  return {};
}

Constant Parser::ParseString() {
  const std::vector<std::string> texts = TextsOf(Take(), dialect_);
  return {
      .kind = Constant::kString, .text = texts[0], .other_texts = {texts.begin() + 1, texts.end()}};
}

Parser::Operand Parser::ParseParentheses() {
  if (AtQuery(1)) {
    SkipItem();
    return {};
  }
  const Nesting nesting(*this);
  Take();
  Operand operand = ParseJunction(Expression::kOr);
  while (Accept(",")) {
    ParseJunction(Expression::kOr);
    operand = {};
  }
  if (Peek().Is("UNION INTERSECT EXCEPT")) {
    SkipToClose(")");
    return {};
  }
  Expect(")");
  return operand;
}

Parser::Operand Parser::ParseWord() {
  const size_t begin = position_;
  const Token& word = Peek();
  if (Accept("NULL")) return {.constant = Constant{}};
  if (Accept("TRUE FALSE"))
    return {.constant = Constant{Constant::kBool, word.Is("TRUE") ? "1" : "0"}};
  if (word.Is("CASE") || (word.Is(kRunTimeWords) && !Peek(1).Is("("))) {
    SkipItem();
    return {};
  }
  if (word.Is("INTERVAL") && (Peek(1).kind == Token::kString || Peek(1).kind == Token::kNumber ||
                              Peek(1).kind == Token::kParameter || Peek(1).Is("( -"))) {
    return ParseInterval();
  }
  if (word.Is(kReservedWords) || (word.Is("GROUP ORDER") && Peek(1).Is("BY"))) {
    FailExpecting("a column or a value");
    return {};
  }
  const bool names_type =
      word.Is(kTimestampTypes) || word.Is("DATE TIME UUID DECIMAL NUMERIC JSON BLOB X N E R B U");
  if (names_type &&
      (Peek(1).kind == Token::kString || (Peek(1).Is("WITH WITHOUT") && Peek(2).Is("TIME")))) {
    return ParseTypedString();
  }
  ColumnPath path = ParsePath();
  if (Peek().Is("(")) return ParseCall(begin);
  return {.column = std::move(path)};
}

// Such as INTERVAL '3' DAY or INTERVAL '3 days'.
Parser::Operand Parser::ParseInterval() {
  const Nesting nesting(*this);
  Take();
  const std::optional<Constant> amount = ParseSigned().constant;
  std::string text = amount ? amount->text : "";
  while (Peek().Is(kIntervalUnits)) text.append(" ").append(Take().text);
  return {.shift = ParseDateShift(text)};
}

// Such as DATE '2024-03-01' or X'00ff'.
Parser::Operand Parser::ParseTypedString() {
  const Token& type = Take();
  const bool has_zone = ParseZoneOf(type);
  if (Peek().kind != Token::kString) {
    FailExpecting("a quoted value");
    return {};
  }
  if (!type.Is("X")) return {.constant = Cast(ParseString(), type, has_zone)};
  const std::optional<std::string> bytes = ParseHex(Peek().Unquoted());
  if (!bytes) FailExpecting("pairs of hex digits");
  Take();
  return {.constant = Constant{Constant::kBytes, bytes.value_or("")}};
}

// The cursor is at the parenthesis.
Parser::Operand Parser::ParseCall(size_t begin) {
  const Token& function = tokens_[begin];
  const bool unqualified = position_ == begin + 1;
  const bool is_cast = function.Is("CAST TRY_CAST SAFE_CAST");
  const bool tests_prefix = function.Is("STARTS_WITH STARTSWITH");
  if (!unqualified || AtQuery(1) || !(is_cast || tests_prefix || function.Is("DATE TO_DATE"))) {
    SkipItem();
    return {};
  }

  const Nesting nesting(*this);
  Take();
  const Operand argument = ParseJunction(Expression::kOr);
  Operand result;
  Operand prefix;
  if (is_cast) {
    if (Accept("AS")) result = ParseCastOf(argument);
    // These two make null of what CAST refuses.
    if (!function.Is("CAST")) result = {};
  } else if (tests_prefix) {
    if (Accept(",")) prefix = ParseJunction(Expression::kOr);
  } else if (argument.constant) {
    result.constant = Cast(*argument.constant, function);
  }
  if (!Accept(")")) {
    SkipToClose(")");
    return {};
  }
  if (!argument.column.empty() && prefix.constant && prefix.constant->kind == Constant::kString) {
    Expression like{.kind = Expression::kLike,
                    .column = argument.column,
                    .patterns = {StartingWith(prefix.constant->text)}};
    for (const std::string& text : prefix.constant->other_texts) {
      like.patterns.push_back(StartingWith(text));
    }
    result.condition = Leaf(std::move(like), begin);
  }
  return result;
}

// The cursor is at the name of the type.
Parser::Operand Parser::ParseCastOf(const Operand& operand) {
  if (!Peek().is_name()) FailExpecting("a type");
  const Token& type = Take();
  Accept("PRECISION VARYING");
  const bool has_size = Peek().Is("( [");
  if (has_size) SkipItem();
  const bool has_zone = ParseZoneOf(type);
  if (has_size || !operand.constant) return {};
  return {.constant = Cast(*operand.constant, type, has_zone)};
}

// Takes any WITH or WITHOUT TIME ZONE, and says whether the type is sure to have a zone.
bool Parser::ParseZoneOf(const Token& type) {
  const Token& word = Peek();
  if (!Accept("WITH WITHOUT")) {
    return type.Is("TIMESTAMPTZ TIMESTAMP_LTZ") ||
           (type.Is("TIMESTAMP") && dialect_ == Dialect::kSpark);
  }
  Expect("TIME");
  Expect("ZONE");
  return word.Is("WITH");
}

}  // namespace lakecurve::internal
