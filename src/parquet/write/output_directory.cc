#include "parquet/write/output_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "arrow/buffer.h"
#include "arrow/filesystem/filesystem.h"
#include "arrow/io/interfaces.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/paths.h"
#include "parquet/store/table_formats.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;
using arrow::fs::FileSystem;
using arrow::fs::FileType;

// Readers skip names that start with an underscore, but for polars, which skips only empty files.
// So the marker is empty; in format version 1 it holds this text.
constexpr std::string_view kMarkerName = "_lakecurve";
constexpr std::string_view kMarkerText =
    "Written by lakecurve cluster, whose --overwrite may replace this directory.\n";

std::string HiddenSibling(std::string_view path, std::string_view suffix) {
  constexpr size_t kMaxNameBytes = 200;
  return JoinPath(ParentPath(path), Cat(".", BaseName(path).substr(0, kMaxNameBytes), suffix));
}

std::string StagingPrefix(std::string_view path) { return HiddenSibling(path, ".lakecurve-tmp"); }

std::string Unique(const std::string& prefix) {
  std::random_device random;
  return absl::StrFormat("%s-%08x%08x", prefix, random(), random());
}

bool IsMarked(FileSystem& filesystem, const std::string& directory) {
  const auto marker = filesystem.OpenInputStream(JoinPath(directory, kMarkerName));
  if (!marker.ok()) return false;
  const auto text = (*marker)->Read(kMarkerText.size());
  return text.ok() && ((*text)->size() == 0 || (*text)->ToString() == kMarkerText);
}

absl::Status WriteMarker(FileSystem& filesystem, const std::string& directory) {
  const std::string path = JoinPath(directory, kMarkerName);
  LAKECURVE_ASSIGN_OR_RETURN(const auto sink, FromArrow(filesystem.OpenOutputStream(path)));
  return FromArrow(sink->Close());
}

// Whether a run could have written it. Desktops and Hadoop leave the other two beside any file.
bool IsOurs(const FileInfo& entry) {
  const std::string name = entry.base_name();
  if (entry.IsDirectory()) return name.find('=') != std::string::npos;
  if (name == kMarkerName || name == ".DS_Store" || name.ends_with(".crc")) return true;
  return name.starts_with("part-") && name.ends_with(".parquet") &&
         name.find_first_not_of("0123456789", 5) == name.size() - 8;
}

bool IsMountPoint(const std::string& path) {
  struct stat own{};
  struct stat parent{};
  return stat(path.c_str(), &own) == 0 && stat(JoinPath(path, "..").c_str(), &parent) == 0 &&
         own.st_dev != parent.st_dev;
}

}  // namespace

OutputDirectory::OutputDirectory(std::shared_ptr<FileSystem> filesystem, std::string path,
                                 bool overwrite)
    : filesystem_(std::move(filesystem)),
      given_(std::move(path)),
      overwrite_(overwrite),
      path_(CanonicalPath(*filesystem_, given_)),
      staging_(Unique(StagingPrefix(path_))) {}

OutputDirectory::~OutputDirectory() {
  Unlock();  // First, as NFS cannot remove an open file.
  if (owns_staging_) (void)filesystem_->DeleteDir(staging_);
  for (const std::string& parent : made_parents_) rmdir(parent.c_str());
}

void OutputDirectory::ReplaceOnly(std::span<const std::string> partitions) {
  for (const std::string& directory : partitions) replaced_.insert(HivePartition::Parse(directory));
}

absl::StatusOr<std::vector<std::string>> OutputDirectory::Check(
    std::span<const std::string> inputs) const {
  if (given_.empty()) return Invalid("the output directory has no name");
  LAKECURVE_RETURN_IF_ERROR(CheckNotUri(given_));
  for (const std::string& input : inputs) {
    const std::string canonical = CanonicalPath(*filesystem_, input);
    const char* relation = canonical == path_                            ? " is"
                           : PathHolds(path_, canonical)                 ? " holds"
                           : canonical.starts_with(StagingPrefix(path_)) ? " is staged over"
                           : PathHolds(canonical, path_)                 ? " lies inside"
                                                                         : nullptr;
    if (relation != nullptr) {
      return Invalid("the output directory ", given_, relation, " the input ", input,
                     ", which is never changed; choose another");
    }
  }
  LAKECURVE_RETURN_IF_ERROR(
      WithContext(Cat("cannot write ", given_), TableGuard(*filesystem_).Check(path_)));
  return FilesToKeep();
}

absl::StatusOr<std::vector<std::string>> OutputDirectory::FilesToKeep() const {
  std::vector<std::string> kept;
  LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info, FromArrow(filesystem_->GetFileInfo(path_)));
  if (info.type() == FileType::NotFound) return kept;
  if (!info.IsDirectory()) return Invalid("the output ", given_, " exists and is not a directory");
  if (IsLocal(*filesystem_) && IsMountPoint(path_)) {
    return Invalid("the output directory ", given_,
                   " is a mount point, which cannot be replaced; name a directory inside it");
  }
  LAKECURVE_ASSIGN_OR_RETURN(std::vector<FileInfo> entries, List(*filesystem_, path_));
  if (entries.empty()) return kept;
  const auto refuse = [&](std::string_view reason) {
    return absl::AlreadyExistsError(Cat("the output directory ", given_, " is not empty", reason));
  };
  if (!IsMarked(*filesystem_, path_)) {
    return refuse(", and is no earlier output of lakecurve, so it is never overwritten");
  }
  if (!overwrite_) return refuse("; --overwrite replaces this earlier output");
  LAKECURVE_ASSIGN_OR_RETURN(entries, List(*filesystem_, path_, true));
  for (const FileInfo& entry : entries) {
    if (!IsOurs(entry)) {
      return refuse(Cat(", and lakecurve did not write ", entry.path(), "; move that away first"));
    }
    if (replaced_.empty() || entry.IsDirectory() || entry.extension() != "parquet") continue;
    const std::string relative = entry.path().substr(path_.size() + 1);
    const HivePartition partition = HivePartition::Parse(ParentPath(relative));
    if (partition.names != replaced_.begin()->names) {
      return refuse(", and is partitioned in another way, so only all of it can be replaced");
    }
    if (!replaced_.contains(partition)) kept.push_back(relative);
  }
  return kept;
}

absl::Status OutputDirectory::Begin() {
  LAKECURVE_RETURN_IF_ERROR(MakeParents());
  LAKECURVE_RETURN_IF_ERROR(RemoveDeadRuns());
  LAKECURVE_RETURN_IF_ERROR(WithContext(Cat("cannot write beside ", given_),
                                        FromArrow(filesystem_->CreateDir(staging_))));
  owns_staging_ = true;
  LAKECURVE_RETURN_IF_ERROR(WriteMarker(*filesystem_, staging_));
  LAKECURVE_RETURN_IF_ERROR(Lock(staging_));
  if (IsLocal(*filesystem_)) {
    // A directory that was made private for the output stays so.
    struct stat existing{};
    if (stat(path_.c_str(), &existing) == 0) chmod(staging_.c_str(), existing.st_mode | S_IRWXU);
    return absl::OkStatus();
  }
  // Object stores cannot rename a directory, which is better learnt now than at the end.
  const std::string trial = JoinPath(staging_, "trial");
  LAKECURVE_RETURN_IF_ERROR(FromArrow(filesystem_->CreateDir(trial)));
  LAKECURVE_RETURN_IF_ERROR(WithContext("this filesystem cannot make a directory appear at once",
                                        FromArrow(filesystem_->Move(trial, trial + "-moved"))));
  return FromArrow(filesystem_->DeleteDir(trial + "-moved"));
}

absl::Status OutputDirectory::MakeParents() {
  if (!IsLocal(*filesystem_)) return absl::OkStatus();
  for (std::string parent(ParentPath(path_)); !parent.empty() && access(parent.c_str(), F_OK) != 0;
       parent = std::string(ParentPath(parent))) {
    made_parents_.push_back(parent);
  }
  if (made_parents_.empty()) return absl::OkStatus();
  return FromArrow(filesystem_->CreateDir(made_parents_.front()));
}

// Each is renamed first, so that a run which lives after all cannot publish part of its files.
absl::Status OutputDirectory::RemoveDeadRuns() {
  if (!IsLocal(*filesystem_)) return absl::OkStatus();
  const std::string prefix = StagingPrefix(path_);
  std::error_code error;
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(ParentPath(path_), error)) {
    if (entry.path().string().starts_with(prefix) && !entry.is_symlink(error)) {
      found.push_back(entry.path());
    }
  }
  for (const std::string& directory : found) {
    LAKECURVE_RETURN_IF_ERROR(Lock(directory));
    Unlock();
    const std::string doomed = Unique(prefix);
    if (rename(directory.c_str(), doomed.c_str()) == 0) (void)filesystem_->DeleteDir(doomed);
  }
  return absl::OkStatus();
}

// Locks the marker, if it can: on NFS, a lock on the directory would bind only this host.
absl::Status OutputDirectory::Lock(const std::string& directory) {
  if (!IsLocal(*filesystem_)) return absl::OkStatus();
  const int lock = open(JoinPath(directory, kMarkerName).c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (lock < 0) return absl::OkStatus();
  locks_.push_back(lock);
  if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return absl::OkStatus();
  return absl::AbortedError(Cat("another run is writing ", given_));
}

void OutputDirectory::Unlock() {
  for (const int lock : std::exchange(locks_, {})) close(lock);
}

absl::Status OutputDirectory::Keep(const std::string& file) {
  const std::string from = JoinPath(path_, file);
  const std::string to = JoinPath(staging_, file);
  LAKECURVE_RETURN_IF_ERROR(FromArrow(filesystem_->CreateDir(std::string(ParentPath(to)))));
  if (IsLocal(*filesystem_) && link(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  LAKECURVE_RETURN_IF_ERROR(FromArrow(filesystem_->CopyFile(from, to)));
  return Sync(*filesystem_, to);
}

absl::Status OutputDirectory::Commit(std::span<const parquet::WrittenFile> files) {
  LAKECURVE_RETURN_IF_ERROR(Lock(path_));
  // Again, as hours may have passed.
  LAKECURVE_ASSIGN_OR_RETURN(const auto kept, FilesToKeep());
  for (const std::string& file : kept) LAKECURVE_RETURN_IF_ERROR(Keep(file));
  // After all that can make the directory anew. Its marker was the first thing in it.
  bool is_whole = IsMarked(*filesystem_, staging_);
  for (const parquet::WrittenFile& file : files) {
    LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info, FromArrow(filesystem_->GetFileInfo(file.path)));
    is_whole &= std::cmp_equal(info.size(), file.size_bytes);
  }
  if (!is_whole) {
    return absl::AbortedError(Cat(
        "files for ", given_, " were removed before it was finished; is another run writing it?"));
  }
  LAKECURVE_ASSIGN_OR_RETURN(const auto entries, List(*filesystem_, staging_, true));
  for (const FileInfo& entry : entries) {
    if (entry.IsDirectory()) LAKECURVE_RETURN_IF_ERROR(Sync(*filesystem_, entry.path()));
  }
  LAKECURVE_RETURN_IF_ERROR(Sync(*filesystem_, staging_));
  LAKECURVE_RETURN_IF_ERROR(Swap());
  for (const std::string& parent : std::exchange(made_parents_, {})) {
    LAKECURVE_RETURN_IF_ERROR(Sync(*filesystem_, std::string(ParentPath(parent))));
  }
  return Sync(*filesystem_, std::string(ParentPath(path_)));
}

absl::Status OutputDirectory::Swap() {
  const bool replaces = overwrite_ && IsMarked(*filesystem_, path_);
#ifdef RENAME_EXCHANGE
  // The earlier output takes the staging name, and goes as staged files do.
  if (replaces && IsLocal(*filesystem_) &&
      renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD, path_.c_str(), RENAME_EXCHANGE) == 0) {
    return absl::OkStatus();
  }
#endif
  // No later run removes this, since after a crash between the two moves it is the only copy.
  const std::string earlier = Unique(HiddenSibling(path_, ".lakecurve-old"));
  if (replaces) LAKECURVE_RETURN_IF_ERROR(FromArrow(filesystem_->Move(path_, earlier)));
  const absl::Status moved = FromArrow(filesystem_->Move(staging_, path_));
  owns_staging_ = !moved.ok();
  Unlock();
  if (replaces) {
    (void)(moved.ok() ? filesystem_->DeleteDir(earlier) : filesystem_->Move(earlier, path_));
  }
  return moved;
}

}  // namespace lakecurve::internal
