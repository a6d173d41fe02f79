// The parser's part for statements. It finds every SELECT, with its tables and conditions.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "sql/parser.h"

namespace lakecurve::internal {
namespace {

// Each table is bound on its own, so this keeps binding linear in the length of a statement.
constexpr size_t kMaxTables = 256;

constexpr std::string_view kSetOperators = "UNION INTERSECT EXCEPT MINUS";
constexpr std::string_view kLaterClauses =
    "GROUP ORDER HAVING LIMIT OFFSET FETCH QUALIFY WINDOW DISTRIBUTE CLUSTER SORT SETTINGS FORMAT "
    "RETURNING";
constexpr std::string_view kJoinWords =
    "JOIN INNER CROSS NATURAL LEFT RIGHT FULL OUTER SEMI ANTI ASOF POSITIONAL APPLY";
// What may follow a table and change its rows or columns, or which version of it is read.
constexpr std::string_view kTableModifiers =
    "PIVOT UNPIVOT MATCH_RECOGNIZE LATERAL TABLESAMPLE SAMPLE FOR AT VERSION TIMESTAMP WITH FINAL "
    "PREWHERE";
constexpr std::string_view kFileReaders =
    "READ_PARQUET PARQUET_SCAN DELTA_SCAN ICEBERG_SCAN READ_FILES";

std::string Lower(const std::string& name) { return absl::AsciiStrToLower(name); }

bool EndsSelect(const Token& token) {
  return token.kind == Token::kEnd || token.closes() || token.Is(kSetOperators);
}

bool EndsRelation(const Token& token) {
  return EndsSelect(token) || token.Is(", WHERE ON USING") || token.Is(kJoinWords) ||
         token.Is(kLaterClauses);
}

}  // namespace

bool Parser::AtQuery(size_t ahead) const {
  if (Peek(ahead).Is("SELECT FROM")) return true;
  return Peek(ahead).Is("WITH") && Peek(ahead + 1).is_name() &&
         (Peek(ahead + 1).Is("RECURSIVE") || Peek(ahead + 2).Is("AS ("));
}

void Parser::ParseQuery() {
  const Nesting nesting(*this);
  const size_t outer_tables = common_tables_.size();
  if (Accept("WITH")) ParseCommonTables();
  while (true) {
    if (Accept("(")) {
      ParseQuery();
      Expect(")");
    } else {
      ParseSelect();
    }
    SkipClauses();
    if (!Accept(kSetOperators)) break;
    while (Accept("ALL DISTINCT BY NAME")) {
    }
  }
  common_tables_.resize(outer_tables);
}

// A name comes into scope after its own query. A recursive one's reference to itself therefore
// passes for a stored table, which can only keep more.
void Parser::ParseCommonTables() {
  Accept("RECURSIVE");
  do {
    const std::string name = Lower(ParsePath().back());
    if (Peek().Is("(")) SkipItem();
    Expect("AS");
    Accept("NOT");
    Accept("MATERIALIZED");
    Expect("(");
    ParseQuery();
    Expect(")");
    common_tables_.push_back(name);
  } while (Accept(","));
}

void Parser::ParseSelect() {
  if (Accept("VALUES")) {
    while (Peek().Is("( ,")) SkipItem();
    return;
  }
  Select select{.in_expression = in_expression_};
  if (!Accept("DELETE") && !Peek().Is("FROM")) {
    Expect("SELECT");
    SkipOutputColumns(select, "FROM");
    if (Accept("FROM")) ParseFrom(select);
  } else {  // DuckDB lets FROM come first.
    Expect("FROM");
    ParseFrom(select);
    if (Accept("SELECT")) SkipOutputColumns(select, "WHERE");
  }
  if (Accept("WHERE")) select.where = ParseCondition();
  selects_.push_back(std::move(select));
}

void Parser::SkipOutputColumns(Select& select, std::string_view next_clause) {
  if (EndsSelect(Peek()) || Peek().Is("FROM WHERE")) FailExpecting("a column or * after SELECT");
  while (!EndsSelect(Peek()) && !Peek().Is(next_clause)) {
    if (Peek().Is("FROM WHERE SELECT")) return FailExpecting(next_clause);
    if (Accept("AS") && Peek().is_name()) {
      select.aliases.push_back(Lower(Take().Unquoted()));
    } else if (Accept("IS")) {
      Accept("NOT");
      if (Accept("DISTINCT")) Accept("FROM");
    } else if (Accept("*")) {
      Accept("EXCEPT");
    } else {
      SkipItem();
    }
  }
}

// These come after WHERE in meaning too, so they do not change which rows are read.
void Parser::SkipClauses() {
  if (!Peek().Is(kLaterClauses) && !Peek().Is("USING FOR")) return;
  while (!EndsSelect(Peek())) {
    if (Peek().Is("SELECT")) return FailExpecting("';' before the next statement");
    SkipItem();
  }
}

void Parser::ParseFrom(Select& select) {
  size_t first = select.relations.size();  // Of the relations that are being joined.
  ParseRelation(select);
  while (true) {
    const size_t next = select.relations.size();
    bool hides_next = false;
    if (Accept(",")) {
      first = next;
    } else if (!ParseJoin(select, first, hides_next)) {
      return;
    }
    ParseRelation(select);
    for (Relation& relation : std::span(select.relations).subspan(next)) {
      relation.is_hidden |= hides_next;
    }
    if (Accept("ON")) {
      ExpressionPtr on = ParseCondition();
      select.join_conditions.push_back({std::move(on), first, select.relations.size()});
    } else if (Peek().Is("USING") && Peek(1).Is("(")) {
      Take();
      SkipItem();
    }
  }
}

// The words up to and including JOIN, if they are there.
bool Parser::ParseJoin(Select& select, size_t first_relation, bool& hides_next) {
  if (!Peek().Is(kJoinWords)) return false;
  for (bool is_right = false; Peek().Is(kJoinWords) && !Peek().Is("JOIN APPLY");) {
    const Token& word = Take();
    is_right |= word.Is("RIGHT");
    if (!word.Is("INNER CROSS NATURAL")) select.only_inner_joins = false;
    if (word.Is("ASOF POSITIONAL")) select.obstacle = Cat(word.text, " JOIN");
    if (!word.Is("SEMI ANTI")) continue;
    hides_next = !is_right;
    for (Relation& relation : std::span(select.relations).subspan(first_relation)) {
      relation.is_hidden |= is_right;
    }
  }
  if (!Accept("APPLY")) Expect("JOIN");
  return true;
}

void Parser::ParseRelation(Select& select) {
  if (++relation_count_ > kMaxTables) {
    return Fail(Cat("the statement reads more than ", kMaxTables, " tables"));
  }
  Accept("LATERAL");
  Relation relation;
  if (Accept("(")) {
    const Nesting nesting(*this);
    if (AtQuery() || Peek().Is("VALUES") || (Peek().Is("(") && AtQuery(1))) {
      ParseQuery();
    } else {
      ParseFrom(select);
    }
    Expect(")");
  } else {
    relation.table = ParseTableName();
    relation.alias = Lower(tokens_[std::max<size_t>(position_, 1) - 1].Unquoted());
  }
  ParseAlias(relation, select);
  if (Peek().Is(kTableModifiers)) {
    select.obstacle = Peek().text;
    while (!EndsRelation(Peek())) SkipItem();
  }
  select.relations.push_back(std::move(relation));
}

// Empty for what is not a stored table. A table read from files is named by the SQL that reads it.
std::string Parser::ParseTableName() {
  const size_t begin = position_;
  if (Peek().kind == Token::kString || Peek().kind == Token::kParameter || Peek().Is("{")) {
    ParsePrimary();
    return Lower(Excerpt(TextFrom(begin)));
  }
  if (!Peek().is_name() || Peek().Is(kReservedWords)) FailExpecting("a table");
  const ColumnPath path = ParsePath();
  if (Peek().Is("(")) {
    SkipItem();
    return tokens_[begin].Is(kFileReaders) ? Lower(Excerpt(TextFrom(begin))) : "";
  }
  const std::string name = Lower(path.back());
  const bool is_common = path.size() == 1 && std::find(common_tables_.begin(), common_tables_.end(),
                                                       name) != common_tables_.end();
  return is_common ? "" : name;
}

void Parser::ParseAlias(Relation& relation, Select& select) {
  if (!Accept("AS") && (!Peek().is_name() || EndsRelation(Peek()) || Peek().Is(kReservedWords) ||
                        Peek().Is(kTableModifiers))) {
    return;
  }
  relation.alias = Lower(ParsePath().back());
  if (Peek().Is("(")) {
    if (!relation.table.empty()) select.obstacle = "renaming columns";
    SkipItem();
  }
}

}  // namespace lakecurve::internal
