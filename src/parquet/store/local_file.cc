#include "parquet/store/local_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {

absl::StatusOr<LocalFile> LocalFile::Open(const std::string& path, int flags,
                                          std::string_view verb) {
  std::string context = Cat("cannot ", verb, " ", path);
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) return IoError(errno, context);
  return LocalFile(descriptor, std::move(context));
}

absl::StatusOr<LocalFile> LocalFile::Temporary(const std::string& directory) {
  std::string context = Cat("cannot spill rows to ", directory);
#ifdef O_TMPFILE
  const int unnamed = open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (unnamed >= 0) return LocalFile(unnamed, std::move(context));
#endif
  std::string path = JoinPath(directory, ".lakecurve-spill-XXXXXX");
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return IoError(errno, context);
  unlink(path.c_str());
  return LocalFile(descriptor, std::move(context));
}

LocalFile::~LocalFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status LocalFile::Read(uint64_t offset, std::span<char> out) const {
  for (size_t done = 0; done < out.size();) {
    const ssize_t count = pread(descriptor_, out.data() + done, out.size() - done, offset + done);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return IoError(errno, context_);
    if (count == 0) return absl::AbortedError(Cat(context_, ": it is shorter than it was"));
    done += count;
  }
  return absl::OkStatus();
}

absl::Status LocalFile::Write(uint64_t offset, std::span<const char> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return IoError(count < 0 ? errno : ENOSPC, context_);
    done += count;
  }
  return absl::OkStatus();
}

absl::Status LocalFile::Sync() const {
  // EINVAL means that the filesystem cannot sync such a thing.
  return fsync(descriptor_) == 0 || errno == EINVAL ? absl::OkStatus() : IoError(errno, context_);
}

absl::Status Sync(const std::string& path) {
  LAKECURVE_ASSIGN_OR_RETURN(const LocalFile file, LocalFile::Open(path, O_RDONLY, "sync"));
  return file.Sync();
}

}  // namespace lakecurve::internal
