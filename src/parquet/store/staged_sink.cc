#include "parquet/store/staged_sink.h"

#include <span>
#include <utility>

#include "base/status.h"

namespace lakecurve::internal {
namespace {

class Staged final : public parquet::Store::Sink {
 public:
  Staged(LocalFile file, Upload upload) : file_(std::move(file)), upload_(std::move(upload)) {}

  absl::Status Write(std::span<const char> bytes) override {
    return file_.Write(std::exchange(size_, size_ + bytes.size()), bytes);
  }

  absl::Status Commit() override { return upload_(file_, size_); }

 private:
  const LocalFile file_;
  const Upload upload_;
  uint64_t size_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<parquet::Store::Sink>> StagedSink(const std::string& spill_directory,
                                                                 Upload upload) {
  LAKECURVE_ASSIGN_OR_RETURN(LocalFile file, LocalFile::Temporary(spill_directory));
  return std::make_unique<Staged>(std::move(file), std::move(upload));
}

}  // namespace lakecurve::internal
