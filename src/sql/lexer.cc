#include "sql/lexer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/status.h"
#include "base/utf8.h"

namespace lakecurve::internal {
namespace {

// No-break spaces, byte-order marks and Ctrl-Z come along when text is pasted or files are joined.
bool IsBlank(char32_t code) {
  return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x1a || code == 0xa0 ||
         code == 0x200b || code == 0x202f || code == 0x3000 || code == 0xfeff;
}

bool IsCurlyQuote(char32_t code) { return code >= 0x2018 && code <= 0x201f; }

bool IsWordCharacter(const Character& character) {
  const char32_t code = character.code;
  if (code < 0x80) return absl::ascii_isalnum(code) || code == '_' || code == '$';
  return character.valid && !IsBlank(code) && !IsCurlyQuote(code) && code != 0x2212;
}

}  // namespace

bool Token::Is(std::string_view choices) const {
  if (kind != kWord && kind != kSymbol) return false;
  const auto same = [](char a, char b) { return absl::ascii_toupper(a) == b; };
  for (size_t begin = 0, end = 0; begin < choices.size(); begin = end + 1) {
    for (end = begin; end < choices.size() && choices[end] != ' ';) ++end;
    if (std::equal(text.begin(), text.end(), choices.begin() + begin, choices.begin() + end,
                   same)) {
      return true;
    }
  }
  return false;
}

std::string Token::Unquoted() const {
  if (kind != kString && kind != kQuotedName) return std::string(text);
  std::string unquoted;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    unquoted += text[i];
    if (text[i] == text.back()) ++i;
  }
  return unquoted;
}

bool IsPlainName(std::string_view name) {
  const Token token = Lexer(name).Next();
  return token.kind == Token::kWord && token.text == name && !token.Is(kReservedWords) &&
         !token.Is(kRunTimeWords);
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kMaxBytes = 72;
  std::string excerpt;
  while (!text.empty() && excerpt.size() < kMaxBytes) {
    const Character character = FirstCharacter(text);
    if (!character.valid) {
      excerpt += '?';
    } else if (character.code > ' ' && (character.code < 0x7f || character.code > 0x9f)) {
      excerpt += text.substr(0, character.size);
    } else if (!excerpt.ends_with(' ')) {
      excerpt += ' ';
    }
    text.remove_prefix(character.size);
  }
  return text.empty() ? excerpt : excerpt + "...";
}

size_t CountLineBreaks(std::string_view text) {
  size_t count = 0;
  char previous = 0;
  for (const char c : text) {
    count += c == '\r' || (c == '\n' && previous != '\r');
    previous = c;
  }
  return count;
}

absl::Status SyntaxError(std::string_view source, std::string_view at, std::string_view message) {
  const std::string_view before = source.substr(0, at.data() - source.data());
  std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
  size_t column = 1;
  for (; !line.empty(); ++column) line.remove_prefix(FirstCharacter(line).size);
  return Invalid("line ", CountLineBreaks(before) + 1, ", column ", column, ": ", message);
}

Token Lexer::Next() {
  Token token;
  token.starts_line = SkipBlanks();
  size_t size = 0;
  if (!rest_.empty()) token.kind = Scan(size);
  if (!status_.ok()) return {.text = rest_};
  token.text = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return previous_ = token;
}

// Returns whether a line ended among the blanks and comments.
bool Lexer::SkipBlanks() {
  bool new_line = previous_.kind == Token::kEnd;
  bool after_blank = new_line;
  for (; !rest_.empty(); after_blank = true) {
    const Character character = FirstCharacter(rest_);
    size_t size = character.size;
    if (AtLineComment(after_blank, new_line)) {
      size = std::min(rest_.find_first_of("\r\n"), rest_.size());
    } else if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) {
        Fail("this comment is never closed");
        break;
      }
      size = end + 2;
    } else if (!character.valid || !IsBlank(character.code)) {
      break;
    }
    new_line |= CountLineBreaks(rest_.substr(0, size)) > 0;
    rest_.remove_prefix(size);
  }
  return new_line;
}

// Between two operands, # is Postgres's exclusive or.
bool Lexer::AtLineComment(bool after_blank, bool new_line) const {
  if (rest_[0] != '#') return rest_.starts_with("--") || (new_line && rest_.starts_with("//"));
  const char next = At(rest_.find_first_not_of(' ', 1));
  return new_line || (after_blank && !absl::ascii_isdigit(next) && next != '(');
}

Token::Kind Lexer::Scan(size_t& size) {
  const char first = rest_[0];
  const bool adjacent = previous_.text.data() + previous_.text.size() == rest_.data();
  const bool follows_operand = adjacent && (previous_.is_name() || previous_.closes());
  const bool is_spark = dialect_ == Dialect::kSpark;
  if (first == '\'' || (first == '"' && is_spark)) {
    size = QuotedSize(first,
                      is_spark ? !(adjacent && previous_.Is("R")) : adjacent && previous_.Is("E"));
    return Token::kString;
  }
  if (first == '"' || first == '`') {
    size = QuotedSize(first, false);
    if (size == 2) Fail("a name cannot be empty; the empty string is ''");
    return Token::kQuotedName;
  }
  if (first == '[' && !follows_operand) {
    size = BracketedNameSize();
    if (size > 0) return Token::kQuotedName;
  }
  if (absl::ascii_isdigit(first) ||
      (first == '.' && absl::ascii_isdigit(At(1)) && !follows_operand)) {
    size = NumberSize();
    return Token::kNumber;
  }
  if (first == '?' || first == '$' ||
      ((first == '@' || first == ':') && !follows_operand && WordSize(1) > 1)) {
    size = WordSize(1);
    return Token::kParameter;
  }
  size = WordSize(0);
  if (size > 0) return Token::kWord;
  size = SymbolSize();
  return Token::kSymbol;
}

size_t Lexer::QuotedSize(char quote, bool backslash_escapes) {
  for (size_t i = 1; i < rest_.size(); ++i) {
    if ((backslash_escapes && rest_[i] == '\\') || (rest_[i] == quote && At(i + 1) == quote)) {
      ++i;
    } else if (rest_[i] == quote) {
      // Latin-1 text would quietly match nothing.
      if (!IsValidUtf8(rest_.substr(0, i))) Fail("this text is not UTF-8; save the file as UTF-8");
      return i + 1;
    }
  }
  Fail(Cat("the quote in ", Excerpt(rest_.substr(0, rest_.find_first_of("\r\n"))),
           " is never closed"));
  return 0;
}

// Of a name such as [order date]; 0 for a list.
size_t Lexer::BracketedNameSize() const {
  if (WordSize(1) == 1 || absl::ascii_isdigit(At(1))) return 0;
  size_t end = WordSize(1);
  while (At(end) == ' ' || At(end) == '-') end = WordSize(end + 1);
  return At(end) == ']' ? end + 1 : 0;
}

// Takes in any suffix, as of 10L or 0xff, for the parser to judge.
size_t Lexer::NumberSize() const {
  size_t end = 0;
  while (absl::ascii_isdigit(At(end)) || At(end) == '_') ++end;
  if (At(end) == '.') ++end;
  end = WordSize(end);
  if (absl::ascii_tolower(At(end - 1)) == 'e' && (At(end) == '+' || At(end) == '-') &&
      absl::ascii_isdigit(At(end + 1))) {
    end = WordSize(end + 1);
  }
  return end;
}

size_t Lexer::WordSize(size_t from) const {
  while (from < rest_.size()) {
    const Character character = FirstCharacter(rest_.substr(from));
    if (!IsWordCharacter(character)) break;
    from += character.size;
  }
  return from;
}

size_t Lexer::SymbolSize() {
  constexpr std::string_view kLongSymbols[] = {
      "<=>", "->>", "!~*", "<=", ">=", "<>", "!=", "==", "::", "||", "&&", "->",
      "<<",  ">>",  "**",  "//", "=>", ":=", "!~", "~*", "~~", "@>", "<@", "^@"};
  for (const std::string_view symbol : kLongSymbols) {
    if (rest_.starts_with(symbol)) return symbol.size();
  }
  if (std::string_view("()[]{},;.:=<>+-*/%&|^~!#").find(rest_[0]) != std::string_view::npos) {
    return 1;
  }

  const Character character = FirstCharacter(rest_);
  if (!character.valid) {
    Fail("this text is not UTF-8; save the file as UTF-8");
  } else if (IsCurlyQuote(character.code)) {
    Fail("found a curly quote; SQL needs ' around strings and \" around names");
  } else {
    Fail(Cat("unexpected character '",
             absl::Utf8SafeCHexEscape(ToAbsl(rest_.substr(0, character.size))), "'"));
  }
  return 0;
}

void Lexer::Fail(std::string_view message) {
  status_ = SyntaxError(source_, rest_, message);
  rest_.remove_prefix(rest_.size());
}

}  // namespace lakecurve::internal
