// The parser's part for select lists, by which a filter on a subquery reaches the table below it.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "sql/parser.h"

namespace lakecurve::internal {
namespace {

// A longer item is no chain of steps, so it is not worth a second reading.
constexpr size_t kMaxItemTokens = 128;

// Each gives any number of columns.
constexpr std::string_view kGenerators =
    "COLUMNS UNNEST UNLIST UNPACK STACK JSON_TUPLE INLINE INLINE_OUTER EXPLODE EXPLODE_OUTER "
    "POSEXPLODE POSEXPLODE_OUTER PARSE_URL_TUPLE";

std::string NameOf(const Token& token) { return absl::AsciiStrToLower(token.Unquoted()); }

// Such as t.* EXCEPT (a). `star` is the position of the asterisk.
Output StarOf(std::span<const Token> item, size_t star) {
  Output output{.kind = Output::kStar, .name = star == 0 ? "" : NameOf(item[star - 2])};
  const std::span<const Token> rest = item.subspan(star + 1);
  if (!rest.empty() && !rest[0].Is("EXCEPT EXCLUDE REPLACE RENAME")) return {Output::kUnknown};
  const bool changes =
      std::ranges::any_of(rest, [](const Token& token) { return token.Is("REPLACE RENAME"); });
  for (const Token& token : rest) {
    if (token.is_name()) (changes ? output.changed : output.excluded).push_back(NameOf(token));
  }
  return output;
}

}  // namespace

void Parser::ParseOutputs(Select& select, std::string_view next_clause) {
  if (EndsSelect(Peek()) || Peek().Is("FROM WHERE")) FailExpecting("a column or * after SELECT");
  if (Accept("ALL DISTINCT") && Accept("ON")) {
    select.is_transparent = false;
    SkipItem();
  }
  for (size_t begin = position_; !fault_;) {
    const bool ends = EndsSelect(Peek()) || Peek().Is(next_clause);
    if (ends || Peek().Is(",")) {
      if (position_ > begin) {
        select.outputs.push_back(OutputOf(tokens_.subspan(begin, position_ - begin)));
      }
      if (ends) return;
      begin = ++position_;
    } else if (Peek().Is("FROM WHERE SELECT")) {
      FailExpecting(next_clause);
    } else if (Accept("AS .") && Peek().is_name()) {
      Take();
    } else if (Accept("IS")) {
      Accept("NOT");
      if (Accept("DISTINCT")) Accept("FROM");
    } else if (Accept("*")) {
      Accept("EXCEPT");
    } else if (!EndsSelect(Peek()) && !Peek().Is(",")) {
      SkipItem();
    }
  }
}

// Dialects differ here, so an item that does not parse is no fault.
Output Parser::OutputOf(std::span<const Token> item) const {
  size_t star = 0;
  while (star + 2 < item.size() && item[star].is_name() && item[star + 1].Is(".")) star += 2;
  if (item[star].Is("*")) return StarOf(item, star);
  if (item.size() > 2 && item[1].Is(":")) return {.name = NameOf(item[0])};  // DuckDB's a: x + 1.

  const size_t size = item.size();
  if (size > 2 && item[size - 2].Is("AS") && !item.back().is_name()) return {Output::kUnknown};
  // With no AS, the last word may still be an alias.
  Output output{.name = item.back().is_name() ? NameOf(item.back()) : "",
                .may_be_several = item.back().Is(")")};
  const auto has = [&](std::string_view words) {
    return std::ranges::any_of(item, [&](const Token& token) { return token.Is(words); });
  };
  if (has(kGenerators) || item.back().Is("*")) return {Output::kUnknown};
  if (size > kMaxItemTokens || has("SELECT")) return output;

  std::vector<Token> tokens(item.begin(), item.end());
  tokens.push_back({.text = item.back().text.substr(item.back().text.size())});
  Parser parser(tokens, dialect_);
  Operand value = parser.ParseArithmetic();
  const bool has_alias = !parser.AtEnd();
  parser.Accept("AS");
  if (has_alias && parser.Peek().is_name() && !parser.Peek().Is("ISNULL NOTNULL")) parser.Take();
  if (parser.fault_ || !parser.AtEnd()) return output;
  // Postgres calls x::int after its column, and DuckDB does not.
  if (!has_alias && !value.steps.empty()) return {};
  output.may_be_several &= value.column.empty();
  output.column = std::move(value.column);
  output.steps = std::move(value.steps);
  return output;
}

// The (a, b) that follows the name of a subquery, and renames its columns in order.
void Parser::ParseColumnNames(std::optional<size_t> source) {
  const size_t begin = position_;
  SkipItem();
  if (!source || fault_) return;
  std::vector<Output>& outputs = selects_[*source].outputs;
  for (size_t i = 0, name = begin + 1; i < outputs.size() && name + 1 < position_; ++i, name += 2) {
    if (outputs[i].kind != Output::kValue || !tokens_[name + 1].Is(", )")) {
      outputs = {{Output::kUnknown}};
      return;
    }
    outputs[i].name = NameOf(tokens_[name]);
    if (outputs[i].may_be_several) {  // It may take the names after its own too.
      outputs.resize(i + 1);
      outputs.push_back({Output::kUnknown});
      return;
    }
  }
}

}  // namespace lakecurve::internal
