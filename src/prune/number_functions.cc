// The stages of arithmetic, rounding and casts between numbers.

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/numbers.h"
#include "column/ordinal.h"
#include "prune/functions.h"
#include "prune/locate.h"
#include "sql/number.h"

namespace lakecurve::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kLastExactInteger = 0x1p53 - 1;
// Spark keeps at least 6 digits of a decimal after the point, and so up to 32 before it.
constexpr int kLeastScale = 6;
constexpr double kDecimalLimit = 1e30;

Value ValueOf(double number) { return Value::Ordinal(DoubleOrdinal(number)); }

// The doubles up to `low`, and those from `high` on.
ValueSet Outside(double low, double high) {
  return ValueSet({{LeastValue(), Successor(Type::kFloat64, ValueOf(low))},
                   {ValueOf(high), Value::Ordinal(kNanOrdinal)}});
}

// How far an engine's number may lie from the double that stands for it.
class Slack {
 public:
  explicit Slack(const Typing& typing, double absolute = 0)
      : is_whole_(typing.is_whole),
        relative_(typing.may_be_single ? 0x1p-22 : 0x1p-50),
        absolute_(std::max(absolute, typing.may_be_single ? 0x1p-126 : 0x1p-1000)),
        largest_(typing.may_be_single ? 3e38 : 1e308) {}

  // `side` is -1 for the low bound and 1 for the high. Never reverses two numbers.
  double Widen(double number, double side) const { return side * Raise(side * number); }

 private:
  double Raise(double x) const {
    if (is_whole_ && std::abs(x) <= kLastExactInteger) return x;
    const double raised = x * (x > 0 ? 1 + relative_ : 1 - relative_) + absolute_;
    if (raised > largest_) return kInfinity;
    const double bound = std::max(raised, -largest_);
    return is_whole_ && x < 0 ? std::min(bound, -kLastExactInteger) : bound;
  }

  bool is_whole_;
  double relative_;
  double absolute_;
  double largest_;
};

// The first value of an integer or decimal type at `bound` or, with `is_end`, beyond all below it.
Value LocateBound(const Value& bound, bool is_end, Type type) {
  if (bound.ordinal <= DoubleOrdinal(-kInfinity) + is_end) return LeastValue();
  if (bound.ordinal >= DoubleOrdinal(kInfinity)) return BeyondAllValues();
  const double number = OrdinalToDouble(bound.ordinal);
  const bool is_exact = type.scale() <= 0 && std::abs(number) <= kLastExactInteger;
  const double outer = is_exact || is_end ? number : std::nextafter(number, -kInfinity);
  // The shortest digits of a double are not its value, but lie between its neighbours.
  const double wider = is_exact ? outer : std::nextafter(outer, is_end ? kInfinity : -kInfinity);
  if (!std::isfinite(wider)) return wider < 0 ? LeastValue() : BeyondAllValues();
  return Locate(Number::Of(wider), type).begin;
}

// False unless the value is a number.
bool ToDoubles(Stages& stages) {
  const Type type = stages.typing.type;
  if (!stages.typing.is_number || type.is_float()) return stages.typing.is_number;
  const auto image = [type](const Value& value) {
    const Value nearest = ValueOf(ApproximateValue(type, value));
    return Span{nearest, nearest};
  };
  const auto preimage = [type](const ValueSet& doubles) {
    std::vector<Interval> values;
    for (const auto& [begin, end] : doubles.intervals()) {
      values.push_back({LocateBound(begin, false, type), LocateBound(end, true, type)});
    }
    return ValueSet(std::move(values));
  };
  stages.Add(Type::kFloat64, {.image = image, .preimage = preimage});
  return true;
}

// `bound` takes a number and a side, as Slack::Widen does.
template <typename Bound>
Stage& AddBounds(Stages& stages, const Typing& result, Bound bound) {
  Stage& stage = stages.Add(Type::kFloat64, {.image = [bound](const Value& value) {
                              const double x = OrdinalToDouble(value.ordinal);
                              return Span{ValueOf(bound(x, -1)), ValueOf(bound(x, 1))};
                            }});
  stages.typing = result;
  stages.typing.type = Type::kFloat64;
  return stage;
}

// Without ANSI mode, Spark wraps an integer that overflows. Other engines fail.
void LimitToInteger(const Step& step, int bits, Stage& stage) {
  const double limit = std::ldexp(1, bits - 1);
  stage.overflows = Outside(-limit - 1, limit);
  if (step.may_be(Dialect::kSpark) && !step.is_lax) stage.wrapped = ValueSet::All();
}

// The doubles within `low` of the least integer, and within `high` of the greatest.
ValueSet NearLimits(int bits, double low, double high) {
  const double limit = std::ldexp(1, bits - 1);
  const double margin = limit * 0x1p-40 + 1;
  std::vector<Interval> ends;
  if (low > 0) ends.push_back({ValueOf(-limit - margin), ValueOf(-limit + low + margin)});
  if (high > 0) ends.push_back({ValueOf(limit - high - margin), ValueOf(limit + margin)});
  return ValueSet(std::move(ends));
}

// What an operator makes of two numbers.
Typing Combine(const Typing& a, const Typing& b) {
  const bool is_float = a.is_float || b.is_float;
  const bool is_integer = a.integer_bits > 0 && b.integer_bits > 0;
  return {.is_number = true,
          .integer_bits = is_integer ? std::max(a.integer_bits, b.integer_bits) : 0,
          .is_unsigned = a.is_unsigned,
          .is_whole = a.is_whole && b.is_whole,
          .is_float = is_float,
          .may_be_single = a.may_be_single,
          .may_be_decimal = !is_float && (a.may_be_decimal || b.may_be_decimal),
          .scale = std::max(a.scale, b.scale)};
}

Slack SlackOf(const Typing& typing) {
  return Slack(typing, typing.may_be_decimal ? std::pow(10, -kLeastScale) : 0);
}

// Trino and Postgres drop the fraction of a quotient of integers, and Trino rounds one of decimals
// to their scale. Snowflake gives a decimal, and the others a double.
Stage& AddQuotient(const Step& step, Typing result, double divisor, Stages& stages) {
  const bool truncates =
      result.integer_bits > 0 && (step.may_be(Dialect::kTrino) || step.may_be(Dialect::kPostgres));
  const bool is_coarse = result.may_be_decimal && step.may_be(Dialect::kTrino);
  const Slack operands(result);
  result.is_whole = false;
  result.may_be_decimal = !result.is_float;
  if (!truncates) result.integer_bits = 0;
  const Slack slack = is_coarse ? Slack(result, std::pow(10, -std::min(result.scale, kLeastScale)))
                                : SlackOf(result);
  const double sign = divisor < 0 ? -1 : 1;
  return AddBounds(stages, result, [=](double x, double side) {
    const double quotient = operands.Widen(x, side * sign) / divisor;
    const double bound = slack.Widen(quotient, side);
    return truncates ? side * std::max(side * bound, side * std::trunc(quotient)) : bound;
  });
}

}  // namespace

bool AddArithmetic(const Step& step, Stages& stages) {
  const bool negates = step.function == Step::kNegate;
  double constant = -1;
  if (!ToDoubles(stages) || (!negates && !absl::SimpleAtod(step.constant->text, &constant))) {
    return false;
  }
  const bool adds = step.function == Step::kAdd || step.function == Step::kSubtract;
  const bool is_usable =
      std::abs(constant) < kDecimalLimit && (adds || std::abs(constant) > 1 / kDecimalLimit);
  if (!is_usable || (negates && stages.typing.is_unsigned)) return false;
  if (step.function == Step::kSubtract) constant = -constant;

  const Typing result =
      negates ? stages.typing : Combine(stages.typing, Typing::Of(*step.constant));
  const Slack operands(result);
  const Slack slack = SlackOf(result);
  const double sign = adds || constant > 0 ? 1 : -1;
  Stage& stage =
      step.function == Step::kDivide
          ? AddQuotient(step, result, constant, stages)
          : AddBounds(stages, result, [=](double x, double side) {
              const double operand = operands.Widen(x, side * sign);
              return slack.Widen(
                  adds ? operand + operands.Widen(constant, side) : operand * constant, side);
            });
  stage.descends = sign < 0;
  if (result.integer_bits == 0 || step.function == Step::kDivide) {
    if (stages.typing.may_be_decimal) stage.overflows = Outside(-kDecimalLimit, kDecimalLimit);
    return true;
  }
  LimitToInteger(step, result.integer_bits, stage);
  if ((adds || negates) && step.may_be(Dialect::kSpark)) {
    // A sum that wraps comes back no further from the other end than the constant.
    const double rise = negates ? 1 : constant;
    stage.wrapped = NearLimits(result.integer_bits, rise, -rise);
  }
  return true;
}

// A cast to an integer truncates in Spark, and elsewhere rounds, with halves going either way.
bool AddRounding(const Step& step, Stages& stages) {
  if (!ToDoubles(stages)) return false;
  const bool casts = step.function == Step::kToInteger;
  Typing result = stages.typing;
  const bool is_float = result.is_float;
  const Slack operand(result);
  if (casts) result = {.is_number = true, .may_be_decimal = step.dialect == Dialect::kAny};
  // Spark's floor and ceil give a bigint.
  const bool may_be_bigint = step.function != Step::kRound && !result.may_be_decimal;
  result.integer_bits = casts ? step.size : may_be_bigint ? 64 : result.integer_bits;
  result.is_whole = !result.may_be_single;
  result.scale = 0;
  Stage& stage = AddBounds(stages, result, [operand, kind = step.function](double x, double side) {
    const double near = operand.Widen(x, side);
    if (kind == Step::kFloor) return std::floor(near);
    if (kind == Step::kCeiling) return std::ceil(near);
    return side * std::max(side * std::trunc(near), std::floor(side * near + 0.5));
  });
  if (!casts && !may_be_bigint) return true;
  LimitToInteger(step, result.integer_bits, stage);
  if (!is_float || !step.may_be(Dialect::kSpark)) return true;
  // It also makes 0 of NaN, and the nearest int or bigint of a float that is too large.
  stage.if_nan = ValueSet({{ValueOf(0), Successor(Type::kFloat64, ValueOf(0))}});
  if (result.integer_bits >= 32) stage.wrapped = NearLimits(result.integer_bits, 1, 1);
  return true;
}

bool AddFractionalCast(const Step& step, Stages& stages) {
  if (!ToDoubles(stages)) return false;
  const Slack operand(stages.typing);
  if (step.function == Step::kToFloat) {
    const Typing result = Typing::Of(step.size == 32 ? Type::kFloat32 : Type::kFloat64);
    AddBounds(stages, result, [operand, slack = Slack(result)](double x, double side) {
      return slack.Widen(operand.Widen(x, side), side);
    });
    return true;
  }
  // With no size given, the scale is 0 in some engines and as large as need be in others.
  const Typing result{.is_number = true,
                      .is_whole = stages.typing.is_whole,
                      .may_be_decimal = true,
                      .scale = step.scale};
  const Slack slack(result, std::pow(10, -step.scale));
  const double limit = std::pow(10, step.size - step.scale);
  AddBounds(stages, result, [=](double x, double side) {
    return slack.Widen(operand.Widen(x, side), side);
  }).overflows = Outside(-limit, limit);
  return true;
}

bool AddNumberDefault(const Step& step, Stages& stages) {
  const Constant& constant = *step.constant;
  double number = 0;
  if ((constant.kind != Constant::kNumber && constant.kind != Constant::kDouble) ||
      !absl::SimpleAtod(constant.text, &number) || !ToDoubles(stages)) {
    return false;
  }
  const Typing result = Combine(stages.typing, Typing::Of(constant));
  Stage& stage = AddBounds(stages, result, [slack = Slack(result)](double x, double side) {
    return slack.Widen(x, side);
  });
  const auto [least, greatest] = stage.image(ValueOf(number));
  stage.if_null = ValueSet({{least, Successor(Type::kFloat64, greatest)}});
  return true;
}

}  // namespace lakecurve::internal
