#include "sql/scope.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kMaxRoutes = 512;
constexpr size_t kMaxRouteLength = 64;
constexpr size_t kMaxLookups = size_t{1} << 21;

// Its parts, in lower case.
std::vector<std::string> TablePath(const std::string& table) {
  return absl::StrSplit(absl::AsciiStrToLower(table), '.');
}

std::vector<Scan> StoredScans(std::span<const Select> selects) {
  std::vector<Scan> scans;
  for (const Select& select : selects) {
    for (const Relation& relation : select.relations) {
      if (!relation.table.empty()) scans.push_back({&select, &relation});
    }
  }
  return scans;
}

// Of a text with two readings, those of the first. None for a bare filter.
std::span<const Select> SelectsOf(const Expression& root) {
  return root.kind == Expression::kEither ? root.terms[0]->selects : root.selects;
}

bool IsAlias(const Output& output, const std::string& name) {
  return output.kind == Output::kValue && output.name == name &&
         (output.column.size() != 1 || !output.steps.empty() ||
          !absl::EqualsIgnoreCase(output.column[0], name));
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
  if (select->relations.size() > 1 || select->in_expression || select->is_lateral) {
    return kThisIfPresent;
  }
  const std::string name = absl::AsciiStrToLower(path[0]);
  // A very long list is taken to have the alias.
  constexpr size_t kMaxOutputs = 4096;
  const bool may_be_output =
      select->outputs.size() > kMaxOutputs ||
      std::ranges::any_of(select->outputs, [&](const Output& each) { return IsAlias(each, name); });
  return may_be_output ? kThisIfPresent : kThis;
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

// Tables in subqueries among the operands are taken for look-ups in other tables, unless nothing
// else fits.
std::vector<Scan> Scope::FindScans(const std::string& table) {
  std::vector<Scan> scans = StoredScans(selects_);
  std::set<std::string> outer;
  std::set<std::string> inner;
  for (const Scan& scan : scans) {
    (scan.select->in_expression ? inner : outer).insert(scan.relation->table);
  }
  std::set<std::string> names = {kImplicitTable, TablePath(table).back()};
  const auto is_read = [&](const auto& name) {
    return outer.contains(name) || inner.contains(name);
  };
  if (std::ranges::none_of(names, is_read)) {
    names = outer;
    for (const Scan& scan : scans) {
      if (std::vector<Scan> route = {scan}; !IsOfAnotherTable(route)) continue;
      names.erase(scan.relation->table);
      inner.erase(scan.relation->table);
    }
    // Leave the outer ones in, so that a mistyped column is reported.
    if (names.empty()) {
      names = outer;
      names.merge(inner);
    }
    routes_ = 0;
  }
  std::erase_if(scans, [&](const Scan& scan) { return !names.contains(scan.relation->table); });
  return scans;
}

std::vector<Scan> Scope::Readers(Route route) {
  const auto& [inner, relation] = route.back();
  if (!inner->is_transparent || relation->is_hidden || route.size() == kMaxRouteLength ||
      routes_ > kMaxRoutes) {
    return {};
  }
  std::vector<Scan> readers;
  for (const Select& select : selects_) {
    for (const Relation& each : select.relations) {
      if (each.source && &selects_[*each.source] == inner) readers.push_back({&select, &each});
    }
  }
  routes_ += readers.size();
  return readers;
}

Origin Scope::Trace(Route route, ColumnPath path) {
  const Scan::Owner owner = route.back().OwnerOf(path);
  if (owner == Scan::kOther) return {owner};
  Origin origin = TraceOutput(route, path);
  if (origin.owner == Scan::kThis) origin.owner = owner;
  return origin;
}

// Of a column of the last scan's relation. Engines differ on which of two outputs a name means.
Origin Scope::TraceOutput(Route route, const ColumnPath& path) {
  if (route.size() == 1) return {.column = path};
  const Route below = route.first(route.size() - 1);
  const auto& [select, relation] = below.back();
  lookups_ += select->outputs.size();
  if (lookups_ > kMaxLookups) return {Scan::kOther};

  const std::string name = absl::AsciiStrToLower(path[0]);
  std::optional<Origin> found;
  Origin missing{Scan::kOther};
  bool may_be_taken = false;  // By an earlier column of another relation.
  for (const Output& output : select->outputs) {
    Origin origin;
    if (output.kind == Output::kValue) {
      if (output.name != name) continue;
      if (output.column.empty() || (path.size() > 1 && !output.steps.empty()))
        return {Scan::kOther};
      ColumnPath inner = output.column;
      inner.insert(inner.end(), path.begin() + 1, path.end());
      origin = Trace(below, std::move(inner));
      origin.steps.insert(origin.steps.end(), output.steps.begin(), output.steps.end());
      if (origin.owner == Scan::kOther || origin.steps.size() > kMaxSteps) return {Scan::kOther};
      origin.owner = Scan::kThisIfPresent;
    } else if (output.kind == Output::kUnknown || std::ranges::count(output.changed, name) > 0 ||
               (!output.name.empty() && output.name != relation->alias)) {
      may_be_taken = true;
      continue;
    } else if (std::ranges::count(output.excluded, name) > 0) {
      may_be_taken |= select->relations.size() > 1;
      continue;
    } else {
      may_be_taken |= output.name.empty() && relation != select->relations.data();
      origin = TraceOutput(below, path);
      if (origin.owner == Scan::kOther) return origin;
      if (columns_.Lacks(origin.column)) {
        const bool is_alone = select->relations.size() == 1 && select->outputs.size() == 1;
        missing = {is_alone ? origin.owner : Scan::kThisIfPresent, origin.column};
        may_be_taken |= output.name.empty() && select->relations.size() > 1;
        continue;
      }
    }
    if (found || may_be_taken) return {Scan::kOther};
    found = std::move(origin);
  }
  return found ? *std::move(found) : may_be_taken ? Origin{Scan::kOther} : std::move(missing);
}

bool Scope::IsOfAnotherTable(std::vector<Scan>& route) {
  if (!route.back().select->obstacle.empty() && route.size() > 1) return false;
  for (const ExpressionPtr& condition : route.back().Conditions(/*joins=*/true)) {
    if (NamesMissingColumn(*condition, route)) return true;
  }
  return std::ranges::any_of(Readers(route), [&](const Scan& reader) {
    route.push_back(reader);
    const bool is_another = IsOfAnotherTable(route);
    route.pop_back();
    return is_another;
  });
}

bool Scope::NamesMissingColumn(const Expression& expression, Route route) {
  for (const ColumnPath* path : {&expression.column, &expression.other_column}) {
    if (path->empty()) continue;
    const Origin origin = Trace(route, *path);
    if (origin.owner == Scan::kThis && columns_.Lacks(origin.column)) return true;
  }
  return std::ranges::any_of(expression.terms,
                             [&](const auto& term) { return NamesMissingColumn(*term, route); });
}

bool ReadsTable(const Expression& root, const std::string& table) {
  if (SelectsOf(root).empty()) return root.kind != Expression::kStatement;
  const std::vector<std::string> path = TablePath(table);
  return std::ranges::any_of(StoredScans(SelectsOf(root)), [&](const Scan& scan) {
    const Relation& relation = *scan.relation;
    if (table.empty() || relation.table == kImplicitTable) return true;
    const auto [ours, theirs] = std::mismatch(
        path.rbegin() + 1, path.rend(), relation.qualifiers.rbegin(), relation.qualifiers.rend());
    return relation.table == path.back() &&
           (ours == path.rend() || theirs == relation.qualifiers.rend());
  });
}

bool SelectsMissingColumns(const Expression& root, ColumnFinder& columns) {
  const std::vector<Scan> scans = StoredScans(SelectsOf(root));
  return !scans.empty() && std::ranges::all_of(scans, [&](const Scan& scan) {
    return std::ranges::any_of(scan.select->outputs, [&](const Output& output) {
      ColumnPath path = output.column;
      return !path.empty() && scan.OwnerOf(path) == Scan::kThis && columns.Lacks(path);
    });
  });
}

}  // namespace lakecurve::internal
