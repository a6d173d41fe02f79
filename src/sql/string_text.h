// What a quoted string of SQL stands for.

#ifndef LAKECURVE_SRC_SQL_STRING_TEXT_H_
#define LAKECURVE_SRC_SQL_STRING_TEXT_H_

#include <optional>
#include <string>
#include <vector>

#include "lakecurve/sql/predicate.h"
#include "sql/expression.h"
#include "sql/lexer.h"

namespace lakecurve::internal {

// Every text that the dialect may read, the most usual first, and none twice. To Spark a backslash
// starts an escape, and before version 4.1 a doubled quote ends one string and starts the next.
std::vector<std::string> TextsOf(const Token& string, Dialect dialect);

// The items of Postgres's '{1,2,3}'. Nothing for other text, or for one with quotes or nesting.
std::optional<std::vector<Constant>> ArrayItems(const Constant& array);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_STRING_TEXT_H_
