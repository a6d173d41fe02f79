// From text to predicates: where one query ends and the next begins.

#include <algorithm>
#include <array>
#include <utility>

#include "base/status.h"
#include "lakecurve/sql/predicate.h"
#include "sql/lexer.h"
#include "sql/parser.h"

namespace lakecurve {
namespace {

using internal::Cat;
using internal::Invalid;
using internal::Token;

constexpr std::string_view kTestWords =
    "AND OR IN IS BETWEEN LIKE ILIKE RLIKE REGEXP GLOB SIMILAR ESCAPE ISNULL NOTNULL";
// A line cannot end a query with one of these.
constexpr std::string_view kNeedsMore =
    "AND OR NOT IN IS BETWEEN LIKE ILIKE ESCAPE SELECT DISTINCT FROM WHERE HAVING QUALIFY BY JOIN "
    "ON USING AS WITH UNION INTERSECT EXCEPT ALL LIMIT OFFSET EXPLAIN ANALYZE ,";
// A line that starts with one of these continues a statement, unless the word is a column.
constexpr std::string_view kClauseWords =
    "FROM WHERE GROUP ORDER BY HAVING QUALIFY WINDOW LIMIT OFFSET FETCH JOIN INNER CROSS NATURAL "
    "LEFT RIGHT FULL OUTER SEMI ANTI ASOF LATERAL ON USING AS UNION INTERSECT EXCEPT ASC DESC OVER";
constexpr std::string_view kOtherStatements =
    "SET RESET USE CREATE DROP ALTER INSERT UPDATE MERGE TRUNCATE COPY BEGIN COMMIT ROLLBACK SHOW "
    "DESCRIBE PRAGMA INSTALL LOAD ATTACH CALL GRANT REVOKE VACUUM OPTIMIZE REFRESH CACHE";

// Whether the word before `next` must be a column.
bool TestsColumn(const Token& next) {
  return (next.is_operator() && !next.Is("*")) || next.Is(kTestWords) || next.Is("NOT");
}

// Yields the tokens of one query at a time.
class Splitter {
 public:
  Splitter(std::string_view source, Dialect dialect, bool lines_end_queries)
      : source_(source), lines_end_queries_(lines_end_queries), lexer_(source, dialect) {
    for (Token& token : ahead_) token = lexer_.Next();
  }

  // The next query's tokens and a final kEnd, or nothing after the last. Valid until the next call.
  absl::StatusOr<std::span<const Token>> Next();

  // Whether those tokens are a statement that filters no rows we could judge.
  bool is_other_statement() const { return form_ == kOther; }

 private:
  enum Form : uint8_t { kFilter, kCommonTables, kSelect, kOther };

  Token Take();
  Form FormOfNext() const;
  void Track(const Token& token);
  bool EndsAtLineBreak() const;

  std::string_view source_;
  bool lines_end_queries_;
  internal::Lexer lexer_;
  std::array<Token, 2> ahead_;

  std::vector<Token> tokens_;
  Form form_ = kFilter;
  int open_brackets_ = 0;
  int open_cases_ = 0;
};

absl::StatusOr<std::span<const Token>> Splitter::Next() {
  while (ahead_[0].Is(";")) Take();
  tokens_.clear();
  form_ = FormOfNext();
  open_brackets_ = open_cases_ = 0;
  while (ahead_[0].kind != Token::kEnd && !ahead_[0].Is(";") && !EndsAtLineBreak()) {
    const Token& token = tokens_.emplace_back(Take());
    Track(token);
    if (token.text.data() + token.text.size() - tokens_[0].text.data() >
        ptrdiff_t{kMaxQueryBytes}) {
      return internal::SyntaxError(source_, tokens_[0].text,
                                   Cat("this query is longer than ", kMaxQueryBytes, " bytes"));
    }
  }
  if (ahead_[0].kind == Token::kEnd) LAKECURVE_RETURN_IF_ERROR(lexer_.status());
  if (!tokens_.empty()) {
    const std::string_view last = tokens_.back().text;
    tokens_.push_back({.text = last.substr(last.size())});
  }
  return tokens_;
}

Token Splitter::Take() { return std::exchange(ahead_[0], std::exchange(ahead_[1], lexer_.Next())); }

Splitter::Form Splitter::FormOfNext() const {
  const auto& [first, second] = ahead_;
  if (first.Is("SELECT") || (first.Is("(") && second.Is("SELECT"))) return kSelect;
  if (TestsColumn(second)) return kFilter;
  if (first.Is("WITH EXPLAIN")) return kCommonTables;
  if (first.Is("DELETE FROM")) return kSelect;
  return first.Is(kOtherStatements) ? kOther : kFilter;
}

void Splitter::Track(const Token& token) {
  open_brackets_ += token.opens() - token.closes();
  open_cases_ += token.Is("CASE") - (open_cases_ > 0 && token.Is("END"));
  if (form_ == kCommonTables && open_brackets_ == 0 && token.Is("SELECT")) form_ = kSelect;
}

// A line break ends a query that could end there, unless the next line could not start one.
bool Splitter::EndsAtLineBreak() const {
  const auto& [next, after] = ahead_;
  if (!lines_end_queries_ || !next.starts_line || tokens_.empty()) return false;
  if (open_brackets_ > 0 || open_cases_ > 0 || form_ == kCommonTables) return false;

  const Token& last = tokens_.back();
  if (last.is_operator() || last.Is(kNeedsMore)) return false;
  if (next.Is("NOT")) return !after.Is(kTestWords);
  if (next.Is("-") && after.kind == Token::kNumber) return after.text.data() == &next.text[0] + 1;
  if (next.is_operator() || next.closes() || next.Is(",") || next.Is(kTestWords)) return false;
  if (form_ == kFilter) return true;
  if (form_ == kOther && next.Is("( VALUES")) return false;
  return !next.Is(kClauseWords) || (TestsColumn(after) && !next.Is("WHERE HAVING ON FROM"));
}

absl::Status CheckText(std::string_view text) {
  if (text.size() > kMaxQueryFileBytes) {
    return Invalid("the queries take ", text.size(), " bytes; the limit is ", kMaxQueryFileBytes);
  }
  if (text.substr(0, 16).find('\0') != std::string_view::npos) {
    return Invalid("this is not SQL in UTF-8: it holds zero bytes. Save the queries as UTF-8 text");
  }
  return absl::OkStatus();
}

absl::StatusOr<Predicate> ParseTokens(std::string_view source, std::span<const Token> tokens,
                                      Dialect dialect) {
  LAKECURVE_ASSIGN_OR_RETURN(internal::Expression root,
                             internal::Parser(source, tokens, dialect).Parse());
  return internal::PredicateAccess::Make(std::move(root));
}

absl::StatusOr<Predicate> ParseOne(std::string_view sql, Dialect dialect) {
  Splitter splitter(sql, dialect, /*lines_end_queries=*/false);
  LAKECURVE_ASSIGN_OR_RETURN(std::span<const Token> tokens, splitter.Next());
  if (tokens.empty()) return Invalid("the filter is empty; write one such as x > 5");
  LAKECURVE_ASSIGN_OR_RETURN(Predicate predicate, ParseTokens(sql, tokens, dialect));
  LAKECURVE_ASSIGN_OR_RETURN(tokens, splitter.Next());
  if (tokens.empty()) return predicate;
  return internal::SyntaxError(sql, tokens[0].text,
                               "expected one filter, but a second starts here");
}

}  // namespace

absl::StatusOr<Predicate> Predicate::Parse(std::string_view sql, Dialect dialect) {
  LAKECURVE_RETURN_IF_ERROR(CheckText(sql));
  absl::StatusOr<Predicate> usual = ParseOne(sql, dialect);
  if (dialect != Dialect::kAny || sql.find("\\'") == std::string_view::npos) return usual;

  // Spark does not end a string there, so to it this may be another filter altogether.
  absl::StatusOr<Predicate> spark = ParseOne(sql, Dialect::kSpark);
  if (!spark.ok()) return usual;
  if (!usual.ok()) return spark;
  return Predicate({.kind = internal::Expression::kEither,
                    .text = usual->ToString(),
                    .terms = {usual->root_, spark->root_}});
}

absl::StatusOr<QueryFile> ParseQueryFile(std::string_view text, Dialect dialect) {
  constexpr size_t kMaxWarnings = 20;
  LAKECURVE_RETURN_IF_ERROR(CheckText(text));
  Splitter splitter(text, dialect, /*lines_end_queries=*/true);
  QueryFile file;
  size_t line = 1;
  for (const char* counted = text.data();;) {
    LAKECURVE_ASSIGN_OR_RETURN(const std::span<const Token> tokens, splitter.Next());
    if (tokens.empty()) return file;
    const std::string_view first = tokens[0].text;
    line += internal::CountLineBreaks({std::exchange(counted, first.data()), first.data()});

    if (splitter.is_other_statement()) {
      if (file.warnings.size() == kMaxWarnings) continue;
      file.warnings.push_back(Cat("line ", line, ": passed over a ", first, " statement"));
    } else if (file.queries.size() == kMaxQueryCount) {
      return Invalid("line ", line, ": there are more than ", kMaxQueryCount, " queries");
    } else {
      LAKECURVE_ASSIGN_OR_RETURN(Predicate predicate, ParseTokens(text, tokens, dialect));
      file.queries.push_back({std::move(predicate), line});
    }
  }
}

}  // namespace lakecurve
