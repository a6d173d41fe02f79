// From text to predicates, for callers to whom any fault is an error.

#include <optional>
#include <utility>

#include "base/status.h"
#include "lakecurve/sql/predicate.h"
#include "sql/statements.h"

namespace lakecurve {
namespace {

using internal::Cat;
using internal::Invalid;
using internal::Statement;
using internal::StatementReader;

absl::StatusOr<std::optional<Statement>> NextReadable(StatementReader& reader) {
  LAKECURVE_ASSIGN_OR_RETURN(std::optional<Statement> statement, reader.Next());
  if (statement && statement->kind == Statement::kUnreadable)
    return Invalid(statement->place.ToString(), ": ", statement->fault);
  return statement;
}

}  // namespace

absl::StatusOr<Predicate> Predicate::Parse(std::string_view sql, Dialect dialect) {
  LAKECURVE_RETURN_IF_ERROR(internal::CheckSqlText(sql));
  StatementReader reader(sql,
                         {.dialect = dialect, .lines_end_queries = false, .only_queries = true});
  LAKECURVE_ASSIGN_OR_RETURN(const std::optional<Statement> first, NextReadable(reader));
  if (!first) return Invalid("the filter is empty; write one such as x > 5");
  LAKECURVE_ASSIGN_OR_RETURN(const std::optional<Statement> second, reader.Next());
  if (second)
    return Invalid(second->place.ToString(), ": expected one filter, but a second starts here");
  return first->predicate;
}

absl::StatusOr<QueryFile> ParseQueryFile(std::string_view text, Dialect dialect) {
  constexpr size_t kMaxWarnings = 20;
  LAKECURVE_RETURN_IF_ERROR(internal::CheckSqlText(text));
  StatementReader reader(text, {.dialect = dialect});
  QueryFile file;
  while (true) {
    LAKECURVE_ASSIGN_OR_RETURN(const std::optional<Statement> statement, NextReadable(reader));
    if (!statement) return file;
    const size_t line = statement->place.line;
    if (statement->kind == Statement::kOther) {
      if (file.warnings.size() == kMaxWarnings) continue;
      const std::string_view word = internal::Lexer(statement->text).Next().text;
      file.warnings.push_back(Cat("line ", line, ": passed over a ", word, " statement"));
    } else if (file.queries.size() == kMaxQueryCount) {
      return Invalid("line ", line, ": there are more than ", kMaxQueryCount, " queries");
    } else {
      file.queries.push_back({statement->predicate, line});
    }
  }
}

}  // namespace lakecurve
