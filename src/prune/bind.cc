#include "prune/bind.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "prune/comparison.h"
#include "prune/constant.h"
#include "sql/lexer.h"
#include "sql/scope.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kMaxWarnings = 10;

Condition ValuesTest(size_t column, ValueSet values, bool matches_null = false) {
  return {.kind = Condition::kValues,
          .column = column,
          .values = std::move(values),
          .matches_null = matches_null};
}

Condition PatternTest(size_t column, const Pattern& pattern, bool negated) {
  const ValueSet range({pattern.Range()});
  if (pattern.FillsRange()) return ValuesTest(column, negated ? range.Complement() : range);
  Condition fits{
      .kind = Condition::kPattern, .column = column, .pattern = pattern, .negated = negated};
  if (negated) return fits;
  return Condition::Join(Condition::kAnd, {ValuesTest(column, range), std::move(fits)});
}

template <typename Visit>
void ForEachTest(Condition& condition, const Visit& visit) {
  if (condition.kind > Condition::kOr) visit(condition);
  for (Condition& term : condition.terms) ForEachTest(term, visit);
}

// Keeps the first fault and carries on, as the parser does.
class Binder {
 public:
  Binder(std::span<const Field> fields, const BindOptions& options, Fidelity fidelity)
      : fields_(fields),
        options_(options),
        exact_(fidelity == Fidelity::kExact),
        columns_(fields, options.other_columns) {}

  absl::StatusOr<BoundFilter> Run(const Expression& root) &&;

 private:
  Condition Bind(const Expression& expression, bool negated);
  Condition BindStatement(const Expression& statement);
  Condition BindScan(const Scan& scan);
  Condition BindTest(const Expression& test, bool negated);
  Condition BindReadings(const Expression& test, size_t column, bool negated);
  std::vector<size_t> FieldsOf(const Expression& test, size_t column) const;
  absl::StatusOr<Condition> BindComparison(const Expression& test, size_t column, bool negated,
                                           const Session& session) const;
  absl::StatusOr<Condition> BindLike(const Expression& test, size_t column, bool negated);
  std::optional<size_t> Resolve(const Expression& test, ColumnPath path, std::string_view advice);
  Condition Unjudged(const Expression& expression, std::string_view reason);
  Condition Refuse(const Expression& test, const absl::Status& status);
  void Warn(std::string warning);

  // The table's fields are numbered first, then the other readings.
  const Field& field(size_t position) const {
    return position < fields_.size() ? fields_[position]
                                     : options_.other_readings[position - fields_.size()].field;
  }

  std::span<const Field> fields_;
  const BindOptions& options_;
  bool exact_;
  ColumnFinder columns_;
  const Scan* scan_ = nullptr;  // The one being bound, within a statement.
  std::vector<std::string> warnings_;
  absl::Status status_;
};

absl::StatusOr<BoundFilter> Binder::Run(const Expression& root) && {
  BoundFilter bound{.root = Bind(root, false)};
  if (!status_.ok()) return status_;
  if (exact_ && !warnings_.empty()) return Invalid(warnings_[0]);

  std::vector<size_t> used;
  ForEachTest(bound.root, [&](const Condition& test) { used.push_back(test.column); });
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  ForEachTest(bound.root, [&](Condition& test) {
    test.column = std::lower_bound(used.begin(), used.end(), test.column) - used.begin();
  });
  for (const size_t column : used) bound.fields.push_back(field(column));
  bound.warnings = std::move(warnings_);
  return bound;
}

Condition Binder::Bind(const Expression& expression, bool negated) {
  if (!status_.ok()) return Condition::Always();
  switch (expression.kind) {
    case Expression::kTrue:
      return negated ? Condition::Never() : Condition::Always();
    case Expression::kNull:
      return Condition::Never();
    case Expression::kNot:
      return Bind(*expression.terms[0], !negated);
    case Expression::kAnd:
    case Expression::kOr: {
      std::vector<Condition> terms;
      terms.reserve(expression.terms.size());
      for (const ExpressionPtr& term : expression.terms) terms.push_back(Bind(*term, negated));
      const bool is_and = (expression.kind == Expression::kAnd) != negated;
      return Condition::Join(is_and ? Condition::kAnd : Condition::kOr, std::move(terms));
    }
    case Expression::kEither:
      if (exact_) return Bind(*expression.terms[0], negated);
      return Condition::Join(Condition::kOr, {Bind(*expression.terms[0], negated),
                                              Bind(*expression.terms[1], negated)});
    case Expression::kStatement:
      if (negated) return Unjudged(expression, "it is a statement under NOT");
      return BindStatement(expression);
    case Expression::kOpaque:
      return Unjudged(expression, "it is not a plain test of a column against constants");
    case Expression::kInvalid:
      status_.Update(Invalid(expression.text));
      return Condition::Always();
    default:
      return BindTest(expression, negated);
  }
}

// A container is opened if any scan of the table needs it.
Condition Binder::BindStatement(const Expression& statement) {
  const std::vector<Scan> scans = FindScans(statement.selects, options_.table, columns_);
  if (scans.empty()) return Unjudged(statement, "it reads no table");
  if (scans.size() > 1) {
    Warn(Cat("the statement may read the table in ", scans.size(),
             " places, so all that any of them needs is kept"));
  }
  for (const Select& select : statement.selects) {
    const auto is_derived = [](const Relation& relation) { return relation.table.empty(); };
    if (select.where != nullptr && !select.in_expression &&
        std::all_of(select.relations.begin(), select.relations.end(), is_derived)) {
      Warn("a WHERE on the result of a subquery is not used; only those on the table itself are");
    }
  }
  std::vector<Condition> needs;
  needs.reserve(scans.size());
  for (const Scan& scan : scans) needs.push_back(BindScan(scan));
  return Condition::Join(Condition::kOr, std::move(needs));
}

Condition Binder::BindScan(const Scan& scan) {
  const Select& select = *scan.select;
  if (!select.obstacle.empty()) {
    Warn(Cat("cannot judge a table under ", select.obstacle, ", so all of it is kept"));
    return Condition::Always();
  }
  if (select.relations.size() > 1) {
    Warn("cannot judge a join; only tests of the table's own columns are used");
  }
  scan_ = &scan;
  std::vector<Condition> terms;
  for (const ExpressionPtr& condition : scan.Conditions(/*joins=*/select.only_inner_joins)) {
    terms.push_back(Bind(*condition, false));
  }
  scan_ = nullptr;
  return Condition::Join(Condition::kAnd, std::move(terms));
}

Condition Binder::BindTest(const Expression& test, bool negated) {
  const std::optional<size_t> column = Resolve(test, test.column, "");
  if (!column) return Condition::Always();
  if (test.kind == Expression::kCompareColumns) {
    if (!Resolve(test, test.other_column, " (a string goes in single quotes)")) {
      return Condition::Always();
    }
    return Unjudged(test, "it compares two columns");
  }
  // An outer join makes nulls of the rows that it misses, so skipping a file could add matches.
  // Every other test fails on null, and is safe.
  if (test.kind == Expression::kIsNull && !negated && scan_ != nullptr &&
      !scan_->select->only_inner_joins) {
    return Unjudged(test, "an outer join makes nulls");
  }
  return BindReadings(test, *column, negated);
}

// A reading of the column that the constants do not suit is one that no engine takes for this test.
Condition Binder::BindReadings(const Expression& test, size_t column, bool negated) {
  const std::vector<size_t> readings = FieldsOf(test, column);
  const Session session{options_.time_zone, /*infers_type=*/readings.size() > 1};
  std::vector<Condition> terms;
  absl::Status fault;
  for (const size_t reading : readings) {
    status_.Update(WithContext(field(reading).name, field(reading).type.Validate()));
    if (!status_.ok()) return Condition::Always();
    absl::StatusOr<Condition> term =
        test.kind == Expression::kCompare ? BindComparison(test, reading, negated, session)
        : test.kind == Expression::kLike
            ? BindLike(test, reading, negated)
            : ValuesTest(reading, negated ? ValueSet::All() : ValueSet(),
                         /*matches_null=*/!negated);
    if (absl::IsUnimplemented(term.status())) return Refuse(test, term.status());
    fault.Update(term.status());
    if (!term.ok()) continue;
    if (exact_) return *std::move(term);
    terms.push_back(*std::move(term));
  }
  return terms.empty() ? Refuse(test, fault) : Condition::Join(Condition::kOr, std::move(terms));
}

// The positions of the column's readings. Where the first alone is taken, '007' must not equal 7,
// so a pattern or a test of equality starts from the text, which comes last.
std::vector<size_t> Binder::FieldsOf(const Expression& test, size_t column) const {
  std::vector<size_t> readings = {column};
  for (size_t i = 0; i < options_.other_readings.size(); ++i) {
    if (options_.other_readings[i].column == field(column).name) {
      readings.push_back(fields_.size() + i);
    }
  }
  const Type type = field(column).type;
  const bool is_equality =
      test.kind == Expression::kCompare && test.comparison <= Comparison::kNotEqual;
  if (test.kind == Expression::kLike ||
      (is_equality && (type.is_signed_integer() || type.is_float() || type == Type::kString))) {
    std::ranges::reverse(readings);
  }
  return readings;
}

absl::StatusOr<Condition> Binder::BindComparison(const Expression& test, size_t column,
                                                 bool negated, const Session& session) const {
  const Type type = field(column).type;
  const bool may_pad = test.may_pad && type.id() == Type::kString && !exact_;
  LAKECURVE_ASSIGN_OR_RETURN(ValueSet values,
                             PassingValues(test, type, {negated, exact_, may_pad, session}));
  Condition condition = ValuesTest(column, std::move(values));
  condition.may_pad = may_pad;
  return condition;
}

absl::StatusOr<Condition> Binder::BindLike(const Expression& test, size_t column, bool negated) {
  const Type type = field(column).type;
  std::vector<Condition> readings;
  for (const PatternText& text : test.patterns) {
    const Pattern pattern(text.text, text.escape);
    if (type.id() != Type::kString && !(type.id() == Type::kBinary && pattern.FillsRange())) {
      return Mismatch(type);
    }
    if (exact_) return PatternTest(column, pattern, negated);
    if (pattern.Range().end == BeyondAllValues() && !pattern.FillsRange()) {
      Warn(Cat("cannot judge ", test.text, " by bounds: the pattern starts with a wildcard"));
    }
    readings.push_back(PatternTest(column, pattern, negated));
  }
  return Condition::Join(Condition::kOr, std::move(readings));
}

// Nothing, with a warning or a fault recorded, unless `path` is one of the fields.
std::optional<size_t> Binder::Resolve(const Expression& test, ColumnPath path,
                                      std::string_view advice) {
  const Scan::Owner owner = scan_ == nullptr ? Scan::kThis : scan_->OwnerOf(path);
  if (owner == Scan::kOther) return std::nullopt;  // BindScan has warned of the join.
  const absl::StatusOr<size_t>& found =
      test.field_name ? columns_.Find(*test.field_name) : columns_.Find(path);
  if (found.ok() && *found < fields_.size()) return *found;

  if (found.ok()) {
    Unjudged(test, "statistics do not describe the column's type");
  } else if (owner == Scan::kThis) {
    Refuse(test, {found.status().code(), Cat(found.status().message(), advice)});
  } else if (scan_->select->relations.size() == 1) {
    Unjudged(test, ToStd(found.status().message()));
  }
  return std::nullopt;
}

Condition Binder::Unjudged(const Expression& expression, std::string_view reason) {
  Warn(Cat(exact_ ? "cannot evaluate " : "cannot judge ", Excerpt(expression.text),
           exact_ ? ": " : ", so it skips nothing: ", reason));
  return Condition::Always();
}

Condition Binder::Refuse(const Expression& test, const absl::Status& status) {
  if (absl::IsUnimplemented(status) || absl::IsFailedPrecondition(status) ||
      (absl::IsNotFound(status) && options_.allow_unknown_columns)) {
    return Unjudged(test, ToStd(status.message()));
  }
  status_.Update(WithContext(Cat("in ", Excerpt(test.text)), status));
  return Condition::Always();
}

void Binder::Warn(std::string warning) {
  if (warnings_.size() < kMaxWarnings &&
      std::find(warnings_.begin(), warnings_.end(), warning) == warnings_.end()) {
    warnings_.push_back(std::move(warning));
  }
}

}  // namespace

absl::StatusOr<BoundFilter> Bind(const Expression& root, std::span<const Field> fields,
                                 const BindOptions& options, Fidelity fidelity) {
  return Binder(fields, options, fidelity).Run(root);
}

}  // namespace lakecurve::internal
