// Turns a text file's bytes into UTF-8, which is all that the core reads.

#ifndef LAKECURVE_SRC_SIMULATE_FILE_TEXT_H_
#define LAKECURVE_SRC_SIMULATE_FILE_TEXT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// The text after any byte-order mark. Without UTF-16's mark, the bytes are taken for UTF-8.
LAKECURVE_EXPORT absl::StatusOr<std::string> FileText(std::string_view bytes);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SIMULATE_FILE_TEXT_H_
