#include "parquet/store/local_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "arrow/filesystem/localfs.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/local_file.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;
using parquet::Store;
using parquet::StoredFile;

class DiskSink final : public Store::Sink {
 public:
  DiskSink(std::string path, LocalFile file) : path_(std::move(path)), file_(std::move(file)) {}

  ~DiskSink() override {
    if (!is_committed_) unlink(path_.c_str());
  }

  absl::Status Write(std::span<const char> bytes) override {
    return file_.Write(std::exchange(size_, size_ + bytes.size()), bytes);
  }

  absl::Status Commit() override {
    LAKECURVE_RETURN_IF_ERROR(file_.Sync());
    is_committed_ = true;
    return absl::OkStatus();
  }

 private:
  const std::string path_;
  const LocalFile file_;
  uint64_t size_ = 0;
  bool is_committed_ = false;
};

class DiskStore final : public Store {
 public:
  absl::StatusOr<std::vector<StoredFile>> List(const std::string& directory) override {
    std::vector<StoredFile> files;
    LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info, FromArrow(Disk().GetFileInfo(directory)));
    if (!info.IsDirectory()) return files;
    LAKECURVE_ASSIGN_OR_RETURN(const auto entries, ListDisk(directory, /*recursive=*/true));
    for (const FileInfo& entry : entries) {
      if (entry.IsFile()) files.push_back({entry.path(), static_cast<uint64_t>(entry.size())});
    }
    return files;
  }

  absl::StatusOr<std::optional<uint64_t>> Size(const std::string& path) override {
    LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info, FromArrow(Disk().GetFileInfo(path)));
    return info.IsFile() ? std::optional<uint64_t>(info.size()) : std::nullopt;
  }

  absl::StatusOr<Reader> Open(const StoredFile& file) override {
    LAKECURVE_ASSIGN_OR_RETURN(LocalFile opened, LocalFile::Open(file.path, O_RDONLY, "read"));
    return std::bind_front(&LocalFile::Read, std::make_shared<LocalFile>(std::move(opened)));
  }

  absl::StatusOr<std::unique_ptr<Sink>> Create(const std::string& path,
                                               const std::string& /*spill_directory*/) override {
    LAKECURVE_ASSIGN_OR_RETURN(LocalFile file,
                               LocalFile::Open(path, O_WRONLY | O_CREAT | O_EXCL, "write"));
    return std::make_unique<DiskSink>(path, std::move(file));
  }

  absl::Status Delete(const std::string& path) override {
    if (unlink(path.c_str()) == 0 || errno == ENOENT) return absl::OkStatus();
    const int error = errno;
    return IoError(error, Cat("cannot delete ", path));
  }

  // Absolute, and without links or dots.
  std::string Canonical(const std::string& path) const override {
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    const std::filesystem::path canonical = std::filesystem::weakly_canonical(absolute, error);
    return WithoutTrailingSlash(error ? absolute.lexically_normal() : canonical);
  }
};

}  // namespace

const std::shared_ptr<Store>& LocalStore() {
  static const auto* const store = new std::shared_ptr<Store>(std::make_shared<DiskStore>());
  return *store;
}

arrow::fs::FileSystem& Disk() {
  static const auto* const disk = new auto(std::make_shared<arrow::fs::LocalFileSystem>());
  return **disk;
}

absl::StatusOr<std::vector<FileInfo>> ListDisk(const std::string& directory, bool recursive) {
  arrow::fs::FileSelector selector;
  selector.base_dir = directory;
  selector.recursive = recursive;
  LAKECURVE_ASSIGN_OR_RETURN(auto entries, FromArrow(Disk().GetFileInfo(selector)));
  std::ranges::sort(entries, FileInfo::ByPath());
  return entries;
}

}  // namespace lakecurve::internal
