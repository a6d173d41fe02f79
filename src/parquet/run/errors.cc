#include "parquet/run/errors.h"

#include <cerrno>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "parquet/exception.h"

namespace lakecurve::internal {
namespace {

// Arrow publishes a system call's error only as text: "[errno 28] No space left on device".
int ErrnoOf(const arrow::Status& status) {
  const std::string detail = status.detail() ? status.detail()->ToString() : "";
  absl::string_view number = absl::string_view(detail).substr(0, detail.find(']'));
  int error = 0;
  return absl::ConsumePrefix(&number, "[errno ") && absl::SimpleAtoi(number, &error) ? error : 0;
}

struct OurStatus final : arrow::StatusDetail {
  explicit OurStatus(absl::Status given) : status(std::move(given)) {}
  const char* type_id() const override { return "lakecurve"; }
  std::string ToString() const override { return absl::StatusCodeToString(status.code()); }

  absl::Status status;
};

}  // namespace

absl::Status IoError(int error_number, const std::string& message) {
  absl::Status status = absl::ErrnoToStatus(error_number, message);
  const bool is_plain = absl::IsPermissionDenied(status) || absl::IsResourceExhausted(status) ||
                        absl::IsAlreadyExists(status);
  return is_plain ? status : absl::UnavailableError(status.message());
}

absl::Status FromArrow(const arrow::Status& status) {
  if (status.ok()) return absl::OkStatus();
  if (const auto* ours = dynamic_cast<const OurStatus*>(status.detail().get())) return ours->status;
  const std::string& message = status.message();
  if (const int error = ErrnoOf(status); error != 0) {
    return IoError(error, message);
  }
  if (status.IsCancelled()) return absl::CancelledError(message);
  if (status.IsOutOfMemory()) return absl::ResourceExhaustedError(message);
  if (status.IsNotImplemented()) return absl::UnimplementedError(message);
  if (status.IsInvalid() || status.IsTypeError()) return absl::InvalidArgumentError(message);
  return absl::UnknownError(message);
}

arrow::Status ToArrow(const absl::Status& status) {
  if (status.ok()) return arrow::Status::OK();
  return {arrow::StatusCode::IOError, std::string(status.message()),
          std::make_shared<OurStatus>(status)};
}

absl::Status FromException(const std::exception& error) {
  if (const auto* wrapped = dynamic_cast<const ::parquet::ParquetStatusException*>(&error)) {
    return FromArrow(wrapped->status());
  }
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return absl::ResourceExhaustedError("out of memory; try a smaller memory budget");
  }
  return absl::InvalidArgumentError(error.what());
}

}  // namespace lakecurve::internal
