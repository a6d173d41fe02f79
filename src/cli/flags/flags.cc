#include "cli/flags/flags.h"

#include "absl/strings/cord.h"
#include "base/status.h"

namespace lakecurve::cli {
namespace {

constexpr char kUsagePayload[] = "lakecurve/usage";

}  // namespace

absl::Status UsageError(std::string_view message) {
  absl::Status status = internal::Invalid(message);
  status.SetPayload(kUsagePayload, absl::Cord());
  return status;
}

bool IsUsageError(const absl::Status& status) {
  return status.GetPayload(kUsagePayload).has_value();
}

}  // namespace lakecurve::cli
