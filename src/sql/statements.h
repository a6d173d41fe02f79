// Reads the statements of a text one by one, and goes on after one that it cannot read.

#ifndef LAKECURVE_SRC_SQL_STATEMENTS_H_
#define LAKECURVE_SRC_SQL_STATEMENTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/status.h"
#include "lakecurve/base/export.h"
#include "lakecurve/sql/predicate.h"
#include "sql/splitter.h"

namespace lakecurve::internal {

// Both count from 1.
struct Place {
  std::string ToString() const { return Cat("line ", line, ", column ", column); }

  size_t line = 1;
  size_t column = 1;
};

struct Statement {
  enum Kind : uint8_t { kQuery, kOther, kUnreadable };

  Kind kind = kQuery;
  Place place;            // Of its fault, or else of its start.
  std::string_view text;  // Points into the source.
  Predicate predicate;    // Of a query.
  std::string fault;      // Why it is unreadable.
};

struct StatementOptions {
  Dialect dialect = Dialect::kAny;
  bool lines_end_queries = true;
  // Whether the text may hold damaged statements, whose neighbours are to be saved.
  bool recovers = false;
  bool only_queries = false;  // Whether a word such as START must be a column.
};

// Fails on text that is too long, or is not in UTF-8 at all.
LAKECURVE_EXPORT absl::Status CheckSqlText(std::string_view text);

class LAKECURVE_EXPORT StatementReader {
 public:
  // Borrows `source`.
  StatementReader(std::string_view source, StatementOptions options);

  // Nothing after the last. Fails if damage makes it read the text over and over.
  absl::StatusOr<std::optional<Statement>> Next();

 private:
  struct Attempt {
    Piece piece;
    std::optional<Predicate> predicate;
    std::optional<Fault> fault;
  };

  Attempt Try(LexOptions options);
  Attempt TryEachReading();
  Attempt Parse(Piece piece, Dialect dialect) const;
  void Advance(const char* to);

  StatementOptions options_;
  std::string_view rest_;
  std::string_view view_;  // As much of its start as the statement at hand is sought in.
  size_t damaged_in_a_row_ = 0;
  size_t budget_bytes_;
  const char* counted_;  // At or before the start of rest_.
  Place place_;          // Of that.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_STATEMENTS_H_
