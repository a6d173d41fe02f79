#include "parquet/write/output_on_disk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cstdio>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "arrow/filesystem/filesystem.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/local_store.h"
#include "parquet/store/marks.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;

std::string HiddenSibling(std::string_view path, std::string_view suffix) {
  constexpr size_t kMaxNameBytes = 200;
  return JoinPath(ParentPath(path), Cat(".", BaseName(path).substr(0, kMaxNameBytes), suffix));
}

std::string StagingPrefix(std::string_view path) { return HiddenSibling(path, ".lakecurve-tmp"); }

std::string Unique(const std::string& prefix) { return Cat(prefix, "-", NewRunId()); }

bool IsMountPoint(const std::string& path) {
  struct stat own{};
  struct stat parent{};
  return stat(path.c_str(), &own) == 0 && stat(JoinPath(path, "..").c_str(), &parent) == 0 &&
         own.st_dev != parent.st_dev;
}

}  // namespace

OutputOnDisk::OutputOnDisk(std::string path, bool overwrite)
    : OutputDirectory(LocalStore(), std::move(path), overwrite),
      staging_(Unique(StagingPrefix(canonical_))) {}

OutputOnDisk::~OutputOnDisk() {
  locks_.clear();  // First, as NFS cannot remove an open file.
  if (owns_staging_) (void)Disk().DeleteDir(staging_);
  for (const std::string& parent : made_parents_) rmdir(parent.c_str());
}

absl::Status OutputOnDisk::CheckApartFrom(const parquet::Store& store,
                                          const std::string& input) const {
  if (store.Canonical(input).starts_with(StagingPrefix(canonical_))) {
    return Invalid("the output directory ", given_, " is staged over the input ", input,
                   ", which is never changed; choose another");
  }
  return OutputDirectory::CheckApartFrom(store, input);
}

absl::StatusOr<std::vector<std::string>> OutputOnDisk::FilesToKeep() {
  std::vector<std::string> names;
  LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info, FromArrow(Disk().GetFileInfo(canonical_)));
  if (info.type() == arrow::fs::FileType::NotFound) return names;
  if (!info.IsDirectory()) return Invalid("the output ", given_, " exists and is not a directory");
  if (IsMountPoint(canonical_)) {
    return Invalid("the output directory ", given_,
                   " is a mount point, which cannot be replaced; name a directory inside it");
  }
  LAKECURVE_ASSIGN_OR_RETURN(std::vector<FileInfo> entries, ListDisk(canonical_));
  if (entries.empty()) return names;
  LAKECURVE_RETURN_IF_ERROR(CheckReplaceable(IsMarked(*store_, canonical_).value_or(false)));
  LAKECURVE_ASSIGN_OR_RETURN(entries, ListDisk(canonical_, /*recursive=*/true));
  for (const FileInfo& entry : entries) {
    names.push_back(Cat(PathBelow(canonical_, entry.path()), entry.IsDirectory() ? "/" : ""));
  }
  return KeptAmong(names);
}

absl::StatusOr<parquet::Destination> OutputOnDisk::Begin() {
  LAKECURVE_RETURN_IF_ERROR(MakeParents());
  LAKECURVE_RETURN_IF_ERROR(RemoveDeadRuns());
  LAKECURVE_RETURN_IF_ERROR(
      WithContext(Cat("cannot write beside ", given_), FromArrow(Disk().CreateDir(staging_))));
  owns_staging_ = true;
  LAKECURVE_RETURN_IF_ERROR(WriteEmptyFile(*store_, JoinPath(staging_, kMarkerName), staging_));
  LAKECURVE_RETURN_IF_ERROR(Lock(staging_));
  // A directory that was made private for the output stays so.
  struct stat existing{};
  if (stat(canonical_.c_str(), &existing) == 0) chmod(staging_.c_str(), existing.st_mode | S_IRWXU);
  return parquet::Destination{store_, staging_};
}

absl::Status OutputOnDisk::MakeParents() {
  for (std::string parent(ParentPath(canonical_));
       !parent.empty() && access(parent.c_str(), F_OK) != 0;
       parent = std::string(ParentPath(parent))) {
    made_parents_.push_back(parent);
  }
  if (made_parents_.empty()) return absl::OkStatus();
  return FromArrow(Disk().CreateDir(made_parents_.front()));
}

// Each is renamed first, so that a run which lives after all cannot publish part of its files.
absl::Status OutputOnDisk::RemoveDeadRuns() {
  const std::string prefix = StagingPrefix(canonical_);
  std::error_code error;
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(ParentPath(canonical_), error)) {
    if (entry.path().string().starts_with(prefix) && !entry.is_symlink(error)) {
      found.push_back(entry.path());
    }
  }
  for (const std::string& directory : found) {
    LAKECURVE_RETURN_IF_ERROR(Lock(directory));
    locks_.clear();
    const std::string doomed = Unique(prefix);
    if (rename(directory.c_str(), doomed.c_str()) == 0) (void)Disk().DeleteDir(doomed);
  }
  return absl::OkStatus();
}

// Locks the marker, if it can: on NFS, a lock on the directory would bind only this host.
absl::Status OutputOnDisk::Lock(const std::string& directory) {
  auto marker = LocalFile::Open(JoinPath(directory, kMarkerName), O_RDWR | O_NOFOLLOW, "lock");
  if (!marker.ok()) return absl::OkStatus();
  const int lock = locks_.emplace_back(*std::move(marker)).descriptor();
  if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return absl::OkStatus();
  return absl::AbortedError(Cat("another run is writing ", given_));
}

absl::Status OutputOnDisk::Keep(const std::string& file) {
  const std::string from = JoinPath(canonical_, file);
  const std::string to = JoinPath(staging_, file);
  LAKECURVE_RETURN_IF_ERROR(FromArrow(Disk().CreateDir(std::string(ParentPath(to)))));
  if (link(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  LAKECURVE_RETURN_IF_ERROR(FromArrow(Disk().CopyFile(from, to)));
  return Sync(to);
}

absl::Status OutputOnDisk::Commit(std::span<parquet::WrittenFile> files) {
  LAKECURVE_RETURN_IF_ERROR(Lock(canonical_));
  // Again, as hours may have passed.
  LAKECURVE_ASSIGN_OR_RETURN(const auto kept, FilesToKeep());
  for (const std::string& file : kept) LAKECURVE_RETURN_IF_ERROR(Keep(file));
  // After all that can make the directory anew. Its marker was the first thing in it.
  if (!IsMarked(*store_, staging_).value_or(false)) return Disturbed();
  for (parquet::WrittenFile& file : files) {
    LAKECURVE_ASSIGN_OR_RETURN(const std::optional<uint64_t> size, store_->Size(file.path));
    if (size != file.size_bytes) return Disturbed();
    file.path = JoinPath(given_, PathBelow(staging_, file.path));
  }
  LAKECURVE_ASSIGN_OR_RETURN(const auto entries, ListDisk(staging_, true));
  for (const FileInfo& entry : entries) {
    if (entry.IsDirectory()) LAKECURVE_RETURN_IF_ERROR(Sync(entry.path()));
  }
  LAKECURVE_RETURN_IF_ERROR(Sync(staging_));
  LAKECURVE_RETURN_IF_ERROR(Swap());
  for (const std::string& parent : std::exchange(made_parents_, {})) {
    LAKECURVE_RETURN_IF_ERROR(Sync(std::string(ParentPath(parent))));
  }
  return Sync(std::string(ParentPath(canonical_)));
}

absl::Status OutputOnDisk::Swap() {
  const bool replaces = overwrite_ && IsMarked(*store_, canonical_).value_or(false);
#ifdef RENAME_EXCHANGE
  // The earlier output takes the staging name, and goes as staged files do.
  if (replaces &&
      renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD, canonical_.c_str(), RENAME_EXCHANGE) == 0) {
    return absl::OkStatus();
  }
#endif
  // No later run removes this, since after a crash between the two moves it is the only copy.
  const std::string earlier = Unique(HiddenSibling(canonical_, ".lakecurve-old"));
  if (replaces) LAKECURVE_RETURN_IF_ERROR(FromArrow(Disk().Move(canonical_, earlier)));
  const absl::Status moved = FromArrow(Disk().Move(staging_, canonical_));
  owns_staging_ = !moved.ok();
  locks_.clear();
  if (replaces) {
    (void)(moved.ok() ? Disk().DeleteDir(earlier) : Disk().Move(earlier, canonical_));
  }
  return moved;
}

}  // namespace lakecurve::internal
