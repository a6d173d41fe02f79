#include "parquet/store/paths.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "arrow/filesystem/localfs.h"
#include "base/status.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {

std::shared_ptr<arrow::fs::FileSystem> OrLocal(std::shared_ptr<arrow::fs::FileSystem> filesystem) {
  return filesystem ? std::move(filesystem) : std::make_shared<arrow::fs::LocalFileSystem>();
}

bool IsLocal(const arrow::fs::FileSystem& filesystem) { return filesystem.type_name() == "local"; }

absl::Status CheckNotUri(std::string_view path) {
  // Python's pathlib leaves only one of the slashes.
  const std::string_view scheme = path.substr(0, path.find(":/"));
  const bool is_uri =
      scheme.size() < path.size() && !scheme.empty() && absl::ascii_isalpha(scheme[0]) &&
      std::ranges::all_of(
          scheme, [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-'; });
  if (is_uri) return Invalid(path, " is a URI, but only paths of this machine are supported");
  if (!path.starts_with("~/")) return absl::OkStatus();
  return Invalid("the ~ of ", path, " was not expanded; spell out the home directory");
}

absl::StatusOr<std::vector<arrow::fs::FileInfo>> List(arrow::fs::FileSystem& filesystem,
                                                      const std::string& directory,
                                                      bool recursive) {
  arrow::fs::FileSelector selector;
  selector.base_dir = directory;
  selector.recursive = recursive;
  LAKECURVE_ASSIGN_OR_RETURN(auto entries, FromArrow(filesystem.GetFileInfo(selector)));
  std::ranges::sort(entries, arrow::fs::FileInfo::ByPath());
  return entries;
}

std::string CanonicalPath(const arrow::fs::FileSystem& filesystem, const std::string& path) {
  std::string canonical = path;
  if (IsLocal(filesystem)) {
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    canonical = std::filesystem::weakly_canonical(absolute, error);
    if (error) canonical = absolute.lexically_normal();
  }
  while (canonical.size() > 1 && canonical.ends_with('/')) canonical.pop_back();
  return canonical;
}

std::string JoinPath(std::string_view directory, std::string_view name) {
  const bool needs_slash = !directory.empty() && !name.empty() && !directory.ends_with('/');
  return Cat(directory, needs_slash ? "/" : "", name);
}

std::string_view ParentPath(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos || path == "/") return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool PathHolds(std::string_view outer, std::string_view inner) {
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

absl::Status Sync(const arrow::fs::FileSystem& filesystem, const std::string& path) {
  if (!IsLocal(filesystem)) return absl::OkStatus();
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // EINVAL means that the filesystem cannot sync such a thing.
  const int error = file < 0 || (fsync(file) != 0 && errno != EINVAL) ? errno : 0;
  if (file >= 0) close(file);
  return error == 0 ? absl::OkStatus() : IoError(error, Cat("cannot sync ", path));
}

}  // namespace lakecurve::internal
