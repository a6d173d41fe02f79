// The functions that can be judged: what a chain of steps makes of a value, and which values it
// takes to a set of results.
//
// functions.cc has the table of them. Each adds stages that bound the results of all engines, so
// rounding against truncation, wrapping, time zones and the start of the week are all widths of a
// bound. On the way, numbers are doubles that are rounded outwards, and times are microseconds.

#ifndef LAKECURVE_SRC_PRUNE_FUNCTIONS_H_
#define LAKECURVE_SRC_PRUNE_FUNCTIONS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "prune/condition.h"
#include "prune/constant.h"
#include "prune/stage.h"
#include "sql/expression.h"

namespace lakecurve::internal {

// What engines may take a value for, beyond the type in which it is held here.
struct Typing {
  static Typing Of(Type type);
  static Typing Of(const Constant& number);

  bool is_time() const { return type.id() == Type::kTimestamp || is_date; }

  Type type;

  bool is_number = false;
  int integer_bits = 0;  // 0 if it is an integer to no engine.
  bool is_unsigned = false;
  bool is_whole = false;  // To every engine, and exactly.
  bool is_float = false;
  bool may_be_single = false;
  bool may_be_decimal = false;
  int scale = 0;  // The least that such a decimal has.

  bool is_date = false;
  bool may_be_midnight = false;  // A date here, it is a timestamp.
  bool may_be_instant = false;   // A clock here, it is an instant in the session's zone.
  bool may_be_utc = false;       // Or an instant in UTC, whatever that zone is.
  bool may_be_text = false;      // As Spark makes a date that meets a string.
};

// A chain as it is being built. The functions below return false for what they cannot judge.
struct Stages {
  // Sets its input to the present type, and that to `result`.
  Stage& Add(Type result, Stage stage);

  Typing typing;
  std::optional<absl::TimeZone> zone;
  std::vector<Stage> list;
  std::optional<std::pair<size_t, Step>> cycle;  // The one stage that is not monotone.
};

// number_functions.cc
bool AddArithmetic(const Step& step, Stages& stages);
bool AddRounding(const Step& step, Stages& stages);
bool AddFractionalCast(const Step& step, Stages& stages);
bool AddNumberDefault(const Step& step, Stages& stages);

// time_functions.cc
bool AddTimeCast(const Step& step, Stages& stages);
bool AddShift(const Step& step, Stages& stages);
bool AddTruncation(const Step& step, Stages& stages);
bool AddExtraction(const Step& step, Stages& stages);
bool AddDateText(Stages& stages);
// Leaves a time in the form in which constants are compared with it.
void SettleTime(Stages& stages);

class Chain {
 public:
  // Nothing if a step cannot be judged on what it is given.
  static std::optional<Chain> Of(const Typing& input, std::span<const Step> steps,
                                 const Session& session);

  const Typing& result() const { return stages_.typing; }
  bool is_cyclic() const { return stages_.cycle.has_value(); }

  // `constant` as it is to be read against the result. Nothing if an engine may convert either in a
  // way that is not followed here.
  std::optional<Constant> Adapt(Constant constant) const;

  // Nothing if it may overflow, or is NaN. Of a cyclic chain, only the usual result.
  std::optional<Span> Image(const Value& value) const;

  // A test that the column passes wherever its result may be among `results`.
  Condition Preimage(size_t column, Matches results) const;

 private:
  Stages stages_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_FUNCTIONS_H_
