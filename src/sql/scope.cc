#include "sql/scope.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace lakecurve::internal {
namespace {

// Whether `expression` names a column of the scan's table that `columns` lacks.
bool NamesMissingColumn(const Expression& expression, const Scan& scan, ColumnFinder& columns) {
  for (ColumnPath path : {expression.column, expression.other_column}) {
    if (!path.empty() && scan.OwnerOf(path) == Scan::kThis &&
        absl::IsNotFound(columns.Find(path).status())) {
      return true;
    }
  }
  return std::any_of(expression.terms.begin(), expression.terms.end(),
                     [&](const auto& term) { return NamesMissingColumn(*term, scan, columns); });
}

bool IsOfAnotherTable(const Scan& scan, ColumnFinder& columns) {
  return std::ranges::any_of(scan.Conditions(/*joins=*/true), [&](const ExpressionPtr& condition) {
    return NamesMissingColumn(*condition, scan, columns);
  });
}

// The names under which the table may appear. Tables in subqueries among the operands are taken
// for look-ups in other tables, unless nothing else fits.
std::set<std::string> CandidateNames(std::span<const Scan> scans, const std::string& table,
                                     ColumnFinder& columns) {
  std::set<std::string> outer;
  std::set<std::string> inner;
  for (const Scan& scan : scans) {
    (scan.select->in_expression ? inner : outer).insert(scan.relation->table);
  }
  if (outer.contains(kImplicitTable)) return {kImplicitTable, table};
  if (outer.contains(table) || inner.contains(table)) return {table};

  std::set<std::string> fitting_outer = outer;
  for (const Scan& scan : scans) {
    if (!IsOfAnotherTable(scan, columns)) continue;
    fitting_outer.erase(scan.relation->table);
    inner.erase(scan.relation->table);
  }
  if (!fitting_outer.empty()) return fitting_outer;
  // Leave the outer ones in, so that a mistyped column is reported.
  outer.merge(inner);
  return outer;
}

}  // namespace

const absl::StatusOr<size_t>& ColumnFinder::Find(const std::string& name) {
  const auto [entry, is_new] = answers_.try_emplace(name);
  absl::StatusOr<size_t>& answer = entry->second;
  if (!is_new) return answer;

  answer = names_.Find(name);
  if (!absl::IsNotFound(answer.status())) return answer;
  const std::string spelt = JoinColumnName(SplitColumnName(name).value_or(ColumnPath{name}));
  for (size_t i = 0; i < names_.size(); ++i) {
    if (absl::StartsWithIgnoreCase(names_[i], spelt + ".") ||
        (i >= names_.fields.size() && absl::StartsWithIgnoreCase(spelt, names_[i] + "."))) {
      answer = names_.size();
    }
  }
  return answer;
}

Scan::Owner Scan::OwnerOf(ColumnPath& path) const {
  // The table's name may itself follow those of a catalog and a schema.
  for (size_t i = 0; i + 1 < path.size() && i < 3; ++i) {
    const std::string part = absl::AsciiStrToLower(path[i]);
    if (part == relation->alias && (i == 0 || part == relation->table)) {
      path.erase(path.begin(), path.begin() + i + 1);
      return kThis;
    }
    for (const Relation& other : select->relations) {
      if (part == other.alias && (i == 0 || part == other.table)) return kOther;
    }
  }
  const bool may_be_output = std::find(select->aliases.begin(), select->aliases.end(),
                                       absl::AsciiStrToLower(path[0])) != select->aliases.end();
  const bool alone = select->relations.size() == 1 && !select->in_expression && !may_be_output;
  return alone ? kThis : kThisIfPresent;
}

std::vector<ExpressionPtr> Scan::Conditions(bool joins) const {
  std::vector<ExpressionPtr> conditions;
  if (select->where != nullptr && !relation->is_hidden) conditions.push_back(select->where);
  const size_t position = relation - select->relations.data();
  for (const JoinCondition& join : select->join_conditions) {
    if (joins && join.begin <= position && position < join.end) conditions.push_back(join.on);
  }
  return conditions;
}

std::vector<Scan> FindScans(std::span<const Select> selects, const std::string& table,
                            ColumnFinder& columns) {
  std::vector<Scan> scans;
  for (const Select& select : selects) {
    for (const Relation& relation : select.relations) {
      if (!relation.table.empty()) scans.push_back({&select, &relation});
    }
  }
  const std::string name = absl::AsciiStrToLower(table.substr(table.rfind('.') + 1));
  const std::set<std::string> names = CandidateNames(scans, name, columns);
  std::erase_if(scans, [&](const Scan& scan) { return !names.contains(scan.relation->table); });
  return scans;
}

}  // namespace lakecurve::internal
