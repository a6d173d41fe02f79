// A recursive-descent parser for one filter or SELECT statement. It checks the syntax of conditions
// and FROM clauses. Elsewhere (output columns, arguments of functions, ORDER BY) dialects differ
// too much, so it only matches brackets and looks for subqueries.

#ifndef LAKECURVE_SRC_SQL_PARSER_H_
#define LAKECURVE_SRC_SQL_PARSER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "sql/expression.h"
#include "sql/lexer.h"
#include "sql/time_text.h"

namespace lakecurve::internal {

class Parser {
 public:
  // REQUIRES: `tokens` point into `source`, and the last, alone, is kEnd.
  Parser(std::string_view source, std::span<const Token> tokens, Dialect dialect)
      : source_(source), tokens_(tokens), dialect_(dialect) {}

  absl::StatusOr<Expression> Parse() &&;

 private:
  // A parsed expression. At most one member is set; with none, it is a value we cannot know.
  struct Operand {
    ColumnPath column;
    std::optional<Constant> constant;
    ExpressionPtr condition;
    std::optional<DateShift> shift;
  };

  // Counts a level of recursion while it lives.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    ~Nesting() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  // parser.cc: the cursor. After a fault it stays at the end, so that every loop stops.
  const Token& Peek(size_t ahead = 0) const;
  const Token& Take();
  bool Accept(std::string_view choices);
  void Expect(std::string_view choices);
  bool AtEnd() const { return Peek().kind == Token::kEnd; }
  void Fail(std::string_view message);
  void FailExpecting(std::string_view what);
  std::string_view TextFrom(size_t begin) const;
  ColumnPath ParsePath();
  void SkipItem();
  void SkipToClose(std::string_view close);

  // parse_condition.cc. A `begin` is the position of the first token of what is being parsed.
  ExpressionPtr ParseCondition();
  Operand ParseJunction(Expression::Kind kind);
  Operand ParseNot();
  Operand ParseTest();
  ExpressionPtr ParseTestOf(const Operand& left, size_t begin);
  ExpressionPtr ParseIs(const Operand& left, size_t begin);
  ExpressionPtr ParseBetween(const Operand& left, size_t begin);
  ExpressionPtr ParseIn(const Operand& left, size_t begin);
  ExpressionPtr ParseLike(const Operand& left, size_t begin);
  ExpressionPtr Compare(const Operand& left, Comparison comparison, const Operand& right,
                        size_t begin) const;
  ExpressionPtr IsNull(const Operand& operand, size_t begin) const;
  ExpressionPtr NotDistinct(const Operand& left, const Operand& right, size_t begin) const;
  ExpressionPtr AsCondition(const Operand& operand, size_t begin) const;
  ExpressionPtr Leaf(Expression leaf, size_t begin) const;
  ExpressionPtr Opaque(size_t begin) const { return Leaf({Expression::kOpaque}, begin); }

  // parse_operand.cc
  Operand ParseArithmetic();
  Operand ParseSigned();
  Operand ParsePostfix();
  Operand ParsePrimary();
  Constant ParseString();
  Operand ParseParentheses();
  Operand ParseWord();
  Operand ParseInterval();
  Operand ParseTypedString();
  Operand ParseCall(size_t begin);
  Operand ParseCastOf(const Operand& operand);
  bool ParseZoneOf(const Token& type);

  // parse_select.cc
  bool AtQuery(size_t ahead = 0) const;
  void ParseQuery();
  void ParseCommonTables();
  void ParseSelect();
  void SkipOutputColumns(Select& select, std::string_view next_clause);
  void SkipClauses();
  void ParseFrom(Select& select);
  bool ParseJoin(Select& select, size_t first_relation, bool& hides_next);
  void ParseRelation(Select& select);
  std::string ParseTableName();
  void ParseAlias(Relation& relation, Select& select);

  std::string_view source_;
  std::span<const Token> tokens_;
  Dialect dialect_;
  size_t position_ = 0;
  int depth_ = 0;
  absl::Status status_;

  std::vector<Select> selects_;
  std::vector<std::string> common_tables_;  // The names that WITH has put in scope.
  size_t relation_count_ = 0;
  bool in_expression_ = false;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_PARSER_H_
