// The checks on a KeySpec and its batches that hold for every order.

#ifndef LAKECURVE_SRC_KEY_CHECK_SPEC_H_
#define LAKECURVE_SRC_KEY_CHECK_SPEC_H_

#include "absl/status/status.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/view.h"
#include "lakecurve/key/spec.h"

namespace lakecurve::internal {

inline constexpr Order kLastOrder = Order::kLearned;

absl::Status CheckWeight(const KeyColumn& column);

// Needs no data, so a caller may check before it reads any.
LAKECURVE_EXPORT absl::Status CheckSpec(const KeySpec& spec);

absl::Status WrongType(const KeyColumn& column, Type found);

// Fails unless the batch has the spec's columns, each of a comparable type or of Type::kNull.
absl::Status CheckColumns(const KeySpec& spec, Batch batch);

// Puts the column's name before the message of an error.
LAKECURVE_EXPORT absl::Status InColumn(const KeyColumn& column, const absl::Status& status);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_KEY_CHECK_SPEC_H_
