// Where one statement of a text ends and the next begins.

#ifndef LAKECURVE_SRC_SQL_SPLITTER_H_
#define LAKECURVE_SRC_SQL_SPLITTER_H_

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "sql/lexer.h"

namespace lakecurve::internal {

// The tokens of one statement.
struct Piece {
  std::string_view text() const { return {tokens.front().text.data(), tokens.back().end()}; }

  std::vector<Token> tokens;  // Then a kEnd. None at all after the last statement.
  bool is_query = true;       // Or else a statement such as SET, which filters no rows.
  bool has_semicolon = false;
  int open_brackets = 0;
  std::optional<Fault> fault;  // The first of the lexer's, or that it is too long.
  const char* end = nullptr;   // Where the next statement is to be sought.
  size_t scanned_bytes = 0;
};

// The first statement of `text`. It ends at a semicolon and, with `lines_end_queries`, at a line
// break where it could end and the next line could not continue it.
Piece FirstPiece(std::string_view text, LexOptions options, bool lines_end_queries);

// For a piece that does not parse, as when it was cut short: ends it before the first line that
// looks like a statement of its own. False if there is none.
bool ReleaseNeighbours(Piece& piece);

// Whether a quote looks as if it was left open, and ran on to one in a later statement.
bool HasRunawayQuote(const Piece& piece);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_SPLITTER_H_
