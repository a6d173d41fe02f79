// Cuts SQL text into tokens.

#ifndef LAKECURVE_SRC_SQL_LEXER_H_
#define LAKECURVE_SRC_SQL_LEXER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "lakecurve/sql/predicate.h"

namespace lakecurve::internal {

struct Token {
  enum Kind : uint8_t { kEnd, kWord, kQuotedName, kString, kNumber, kSymbol, kParameter };

  // Whether this is one of the space-separated keywords, in any letter case, or symbols.
  bool Is(std::string_view choices) const;
  bool is_name() const { return kind == kWord || kind == kQuotedName; }
  bool opens() const { return kind == kSymbol && Is("( [ {"); }
  bool closes() const { return kind == kSymbol && Is(") ] }"); }
  bool is_operator() const { return kind == kSymbol && !Is("( [ { ) ] } , ;"); }

  // The text without its quotes.
  std::string Unquoted() const;

  Kind kind = kEnd;
  bool starts_line = false;
  std::string_view text;  // Points into the source, even at the end.
};

// Words that cannot name a column unless quoted.
inline constexpr std::string_view kReservedWords =
    "AND OR NOT IN IS BETWEEN LIKE SELECT FROM WHERE HAVING UNION JOIN ON AS CASE WHEN THEN ELSE "
    "NULL TRUE FALSE";

// Words that look like columns but stand for values known only when the query runs.
inline constexpr std::string_view kRunTimeWords =
    "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_USER SYSDATE";

// Whether `name` can be written in SQL without quotes.
bool IsPlainName(std::string_view name);

// The start of `text` on one line, for a message.
std::string Excerpt(std::string_view text);

// Takes LF, CRLF and CR alike.
size_t CountLineBreaks(std::string_view text);

// An error that gives the line and column of `at`, which points into `source`.
absl::Status SyntaxError(std::string_view source, std::string_view at, std::string_view message);

// Token::Is, for any text.
inline bool IsOneOf(std::string_view text, std::string_view words) {
  return Token{.kind = Token::kWord, .text = text}.Is(words);
}

class Lexer {
 public:
  explicit Lexer(std::string_view source, Dialect dialect = Dialect::kAny)
      : source_(source), rest_(source), dialect_(dialect) {}

  // Returns kEnd for ever once the source or status() is exhausted.
  Token Next();

  const absl::Status& status() const { return status_; }

 private:
  bool SkipBlanks();
  bool AtLineComment(bool after_blank, bool new_line) const;
  Token::Kind Scan(size_t& size);
  size_t QuotedSize(char quote, bool backslash_escapes);
  size_t BracketedNameSize() const;
  size_t NumberSize() const;
  size_t WordSize(size_t from) const;
  size_t SymbolSize();
  char At(size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }
  void Fail(std::string_view message);

  std::string_view source_;
  std::string_view rest_;
  Dialect dialect_;
  Token previous_;
  absl::Status status_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_LEXER_H_
