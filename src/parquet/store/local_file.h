// Open files of this machine.

#ifndef LAKECURVE_SRC_PARQUET_STORE_LOCAL_FILE_H_
#define LAKECURVE_SRC_PARQUET_STORE_LOCAL_FILE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// Threads may read and write different parts at once.
class LAKECURVE_EXPORT LocalFile {
 public:
  // `flags` are those of open(2). Errors start with "cannot `verb` `path`".
  static absl::StatusOr<LocalFile> Open(const std::string& path, int flags, std::string_view verb);

  // A file without a name, so that nothing is left behind however the process ends.
  static absl::StatusOr<LocalFile> Temporary(const std::string& directory);

  LocalFile(LocalFile&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), context_(std::move(other.context_)) {}
  LocalFile& operator=(LocalFile&&) = delete;
  ~LocalFile();

  absl::Status Read(uint64_t offset, std::span<char> out) const;
  absl::Status Write(uint64_t offset, std::span<const char> bytes) const;

  // Waits until a file's bytes, or a directory's names, are on disk.
  absl::Status Sync() const;

  int descriptor() const { return descriptor_; }

 private:
  LocalFile(int descriptor, std::string context)
      : descriptor_(descriptor), context_(std::move(context)) {}

  int descriptor_;
  std::string context_;
};

absl::Status Sync(const std::string& path);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_LOCAL_FILE_H_
