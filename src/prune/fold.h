// Works out constants such as CURRENT_DATE - 7 and 0.06 + 0.01.

#ifndef LAKECURVE_SRC_PRUNE_FOLD_H_
#define LAKECURVE_SRC_PRUNE_FOLD_H_

#include <optional>

#include "absl/time/time.h"
#include "prune/constant.h"
#include "sql/expression.h"

namespace lakecurve::internal {

inline bool NeedsFolding(const Constant& constant) {
  return !constant.steps.empty() || constant.kind == Constant::kNow;
}

// The constant after its steps, with `up_to` set where engines differ. Nothing if it cannot be
// known. REQUIRES: it is no parameter.
std::optional<Constant> Fold(const Constant& constant, const Session& session,
                             std::optional<absl::Time> now);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_FOLD_H_
