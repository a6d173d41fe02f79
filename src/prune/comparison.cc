#include "prune/comparison.h"

#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "column/block.h"
#include "column/ordinal.h"

namespace lakecurve::internal {
namespace {

// The values for which `comparison` with the reading is true, in the type's total order.
ValueSet Satisfying(Comparison comparison, const Interval& reading) {
  const auto& [begin, end] = reading;
  switch (comparison) {
    case Comparison::kEqual:
      return ValueSet({reading});
    case Comparison::kNotEqual:
      return ValueSet({reading}).Complement();
    case Comparison::kLess:
      return ValueSet({{LeastValue(), begin}});
    case Comparison::kLessEqual:
      return ValueSet({{LeastValue(), end}});
    case Comparison::kGreater:
      return ValueSet({{end, BeyondAllValues()}});
    case Comparison::kGreaterEqual:
      break;
  }
  return ValueSet({{begin, BeyondAllValues()}});
}

// The values for which `comparison`, or its negation, is true under the reading.
ValueSet Satisfying(Comparison comparison, const Reading& reading, bool negated) {
  const auto under = [&](const Interval& constant) {
    const ValueSet values = Satisfying(comparison, constant);
    return negated ? values.Complement() : values;
  };
  if (!reading.is_uncertain) return under(reading.values);
  const auto& [begin, end] = reading.values;
  ValueSet parts[] = {ValueSet({reading.values}), under({begin, begin}), under({end, end})};
  return ValueSet::Union(parts);
}

// A char(n) ignores the trailing spaces of a constant too.
void AddUnpadded(std::vector<Reading>& readings) {
  for (size_t i = 0, count = readings.size(); i < count; ++i) {
    const std::string& text = readings[i].values.begin.bytes;
    if (!text.ends_with(' ')) continue;
    const Value unpadded = Value::Bytes(Unpadded(text));
    readings.push_back({{unpadded, Successor(Type::kString, unpadded)}});
  }
}

// What IEEE 754 adds to that. There, with NaN on either side, only <> is true.
ValueSet SatisfyingByIeee(Comparison comparison, const Interval& reading, bool negated) {
  const Value nan = Value::Ordinal(kNanOrdinal);
  if ((comparison == Comparison::kNotEqual) == negated) return {};
  return reading.begin == nan ? ValueSet::All()
                              : ValueSet({{nan, Value::Ordinal(kNanOrdinal + 1)}});
}

// Gathers the sets that pass for each constant. IN is their union, and NOT IN their intersection.
//
// A list may be millions long, but few of its constants have any reading but one value. Those
// "points" are put aside as bare values and sorted all at once.
class Passing {
 public:
  Passing(const Expression& test, Type type, const ComparisonOptions& options)
      : comparison_(test.comparison),
        is_list_(test.listed != nullptr || test.constants.size() > 1),
        type_(type),
        options_(options) {}

  absl::Status Add(const Constant& constant);
  absl::Status AddListed(const ColumnView& values);
  ValueSet Finish() &&;

 private:
  void AddPoint(Value value);

  Comparison comparison_;  // Equality, for a list.
  bool is_list_;
  Type type_;
  const ComparisonOptions& options_;
  std::vector<ValueSet> sets_;
  std::vector<uint64_t> ordinals_;  // The points, in whichever form the type has.
  std::vector<std::string> bytes_;
};

absl::Status Passing::Add(const Constant& constant) {
  const auto& [negated, exact, may_pad, session] = options_;
  if (constant.kind == Constant::kNull) {
    sets_.emplace_back();  // Neither true nor false for any value.
    return absl::OkStatus();
  }
  LAKECURVE_ASSIGN_OR_RETURN(std::vector<Reading> readings, ReadingsOf(constant, type_, session));
  if (exact) readings.resize(1);
  if (session.infers_type && !exact && comparison_ <= Comparison::kNotEqual) {
    if (const auto cast = ReadingAfterCast(constant, type_, session)) readings.push_back(*cast);
  }
  if (may_pad) AddUnpadded(readings);
  if (is_list_ && readings.size() == 1 && !readings[0].is_uncertain &&
      IsPoint(type_, readings[0].values)) {
    AddPoint(std::move(readings[0].values.begin));
    return absl::OkStatus();
  }
  std::vector<ValueSet> by_reading;
  for (const Reading& reading : readings) {
    by_reading.push_back(Satisfying(comparison_, reading, negated));
    if (type_.is_float() && !exact) {
      by_reading.push_back(SatisfyingByIeee(comparison_, reading.values, negated));
    }
  }
  sets_.push_back(ValueSet::Union(by_reading));
  return absl::OkStatus();
}

absl::Status Passing::AddListed(const ColumnView& values) {
  const Type own = values.type();
  // A double is not yet a point among narrower floats, to which an engine may round it.
  const bool are_points =
      Comparable(own, type_) && (!own.is_float() || own.byte_width() <= type_.byte_width());
  absl::Status status;
  bool has_null = false;
  Block block;
  ForEachBlock(values, [&](size_t, const ColumnView& rows) {
    block.Read(rows);
    has_null |= block.has_nulls();
    for (size_t i = 0; i < block.size() && status.ok(); ++i) {
      if (block.is_null(i)) continue;
      if (are_points) {
        AddPoint(ValueAt(block, own, i));
      } else {
        status = Add(ExactConstant(own, ValueAt(block, own, i)));
      }
    }
  });
  if (has_null) status.Update(Add(Constant()));
  return status;
}

void Passing::AddPoint(Value value) {
  if (!HasOrdinals(type_)) return bytes_.push_back(std::move(value.bytes));
  // By IEEE 754 all values differ from NaN, itself included, so it rules none out.
  const bool is_nan = type_.is_float() && value.ordinal == kNanOrdinal;
  if (!is_nan || !options_.negated || options_.exact) ordinals_.push_back(value.ordinal);
}

ValueSet Passing::Finish() && {
  if (!ordinals_.empty() || !bytes_.empty()) {
    // The comparable form of a uint64 or a string is the value itself.
    ValueSet points =
        ValueSet::Of(bytes_.empty() ? ColumnView::Of(ordinals_) : ColumnView::Of(bytes_));
    sets_.push_back(options_.negated ? points.Complement() : std::move(points));
  }
  return options_.negated ? ValueSet::Intersection(sets_) : ValueSet::Union(sets_);
}

}  // namespace

absl::StatusOr<ValueSet> PassingValues(const Expression& test, Type type,
                                       const ComparisonOptions& options) {
  Passing passing(test, type, options);
  for (const Constant& constant : test.constants) LAKECURVE_RETURN_IF_ERROR(passing.Add(constant));
  if (test.listed != nullptr) LAKECURVE_RETURN_IF_ERROR(passing.AddListed(test.listed->view()));
  return std::move(passing).Finish();
}

}  // namespace lakecurve::internal
