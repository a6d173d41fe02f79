// Queries as bytes, to reach workers of the same release. They hold the queries' constants.

#ifndef LAKECURVE_SRC_LEARN_TRANSPORT_H_
#define LAKECURVE_SRC_LEARN_TRANSPORT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/learn/queries.h"

namespace lakecurve::internal::learn {

LAKECURVE_EXPORT std::string SerializeQueries(const QueryBoxes& queries);
LAKECURVE_EXPORT absl::StatusOr<QueryBoxes> ParseQueries(std::string_view bytes);

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_TRANSPORT_H_
