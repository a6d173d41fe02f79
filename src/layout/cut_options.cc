#include "base/status.h"
#include "lakecurve/layout/layout.h"

namespace lakecurve {

absl::Status CutOptions::Validate() const {
  using internal::Invalid;
  if (file_count > kMaxFileCount) {
    return Invalid("there can be at most ", kMaxFileCount, " files, not ", file_count);
  }
  if (file_count > 0 && file_bytes > 0) {
    return Invalid("give a file count or a file size, not both");
  }
  if (const double tolerance = size_tolerance.value_or(0); !(tolerance >= 0 && tolerance <= 0.9)) {
    return Invalid("the size tolerance must be from 0 to 0.9, not ", tolerance);
  }
  return absl::OkStatus();
}

}  // namespace lakecurve
