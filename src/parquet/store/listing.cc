#include "parquet/store/listing.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "arrow/filesystem/filesystem.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/local_store.h"
#include "parquet/store/marks.h"
#include "parquet/store/paths.h"
#include "parquet/store/table_formats.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;
using parquet::Store;
using parquet::StoredFile;

constexpr int kMaxDirectoryDepth = 100;

// As in Spark, the directories of a partition column such as _day are not.
bool IsHidden(std::string_view name, bool is_directory) {
  return name.starts_with('.') ||
         (name.starts_with('_') && !(is_directory && IsPartitionDirectory(name)));
}

absl::Status CheckFinished(std::string_view path) {
  if (!BaseName(path).starts_with(kUnfinishedPrefix)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Cat(ParentPath(path), " is an unfinished output of lakecurve, so rows may be missing or ",
          "repeated; wait for that run, or run it again"));
}

absl::Status Missing(std::string_view path) {
  return absl::NotFoundError(Cat(path, ": no such file or directory"));
}

// The `name=value` directories from below `top` down to `directory`.
std::vector<std::string> PartitionBetween(std::string_view top, std::string_view directory) {
  std::vector<std::string> partition;
  for (; directory.size() > top.size(); directory = ParentPath(directory)) {
    const std::string_view name = BaseName(directory);
    if (IsPartitionDirectory(name)) partition.emplace(partition.begin(), name);
  }
  return partition;
}

// What one of the user's paths holds.
struct Root {
  std::string directory;  // Canonical: the path, or for a file its parent.
  std::vector<FoundFile> files;
};

class Finder {
 public:
  explicit Finder(Store& store) : store_(store), tables_(store) {}

  absl::StatusOr<Root> Find(const std::string& path) {
    return IsLocal(store_) ? FindOnDisk(path) : FindOnStore(WithoutTrailingSlash(path));
  }

 private:
  absl::StatusOr<Root> FindOnDisk(const std::string& path) {
    LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info, FromArrow(Disk().GetFileInfo(path)));
    if (info.type() == arrow::fs::FileType::NotFound) return Missing(path);
    Root root{store_.Canonical(info.IsDirectory() ? path : JoinPath(ParentPath(path), "."))};
    LAKECURVE_RETURN_IF_ERROR(Walk(info, info.path(), 0, root));
    return root;
  }

  // Follows links, and enters no hidden directory.
  absl::Status Walk(const FileInfo& entry, const std::string& top, int depth, Root& root) {
    const std::string canonical = store_.Canonical(entry.path());
    if (!seen_.insert(canonical).second) return absl::OkStatus();
    LAKECURVE_RETURN_IF_ERROR(
        tables_.Check(entry.IsDirectory() ? canonical : ParentPath(canonical)));
    if (!entry.IsDirectory()) {
      if (!entry.IsFile()) return Invalid(entry.path(), " is not a regular file");
      root.files.push_back({{entry.path(), static_cast<uint64_t>(entry.size())},
                            PartitionBetween(top, ParentPath(entry.path()))});
      return absl::OkStatus();
    }
    if (depth > kMaxDirectoryDepth) {
      return Invalid(entry.path(), " lies more than ", kMaxDirectoryDepth, " directories deep");
    }
    LAKECURVE_ASSIGN_OR_RETURN(const auto children, ListDisk(entry.path()));
    for (const FileInfo& child : children) {
      LAKECURVE_RETURN_IF_ERROR(CheckFinished(child.path()));
      if (IsHidden(child.base_name(), child.IsDirectory())) continue;
      LAKECURVE_RETURN_IF_ERROR(Walk(child, top, depth + 1, root));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Root> FindOnStore(const std::string& path) {
    absl::StatusOr<std::vector<StoredFile>> listed = store_.List(path);
    if (listed.ok() && !listed->empty()) return Sift(path, *std::move(listed));
    // One may be allowed to read a file, and not to list.
    if (!listed.ok() && !absl::IsPermissionDenied(listed.status())) return listed.status();
    LAKECURVE_ASSIGN_OR_RETURN(const std::optional<uint64_t> size, store_.Size(path));
    if (!size) return listed.ok() ? Missing(path) : listed.status();
    LAKECURVE_RETURN_IF_ERROR(tables_.CheckOne(ParentPath(path)));
    LAKECURVE_RETURN_IF_ERROR(tables_.CheckOwners(ParentPath(path)));
    Root root{std::string(ParentPath(store_.Canonical(path)))};
    if (seen_.insert(store_.Canonical(path)).second) root.files.push_back({{path, *size}});
    return root;
  }

  absl::StatusOr<Root> Sift(const std::string& top, std::vector<StoredFile> files) {
    // As a walk would meet them: a directory's files come before any longer name.
    std::ranges::sort(files, [](const StoredFile& a, const StoredFile& b) {
      const auto rank = [](unsigned char c) { return c == '/' ? 0 : c; };
      return std::ranges::lexicographical_compare(a.path, b.path, {}, rank, rank);
    });
    Root root{store_.Canonical(top)};
    bool is_of_hudi = false;  // Whose partitions may have any names.
    for (StoredFile& file : files) {
      std::string_view hidden;  // The outermost such name on the way to the file.
      for (std::string_view at = file.path; at.size() > top.size(); at = ParentPath(at)) {
        if (IsHidden(BaseName(at), at.size() < file.path.size())) hidden = at;
      }
      // What a hidden directory holds says nothing of the files that are read.
      const std::string shown =
          hidden.empty() || hidden == file.path ? file.path : Cat(hidden, "/");
      LAKECURVE_RETURN_IF_ERROR(CheckNotTableMetadata(shown));
      LAKECURVE_RETURN_IF_ERROR(CheckFinished(shown));
      is_of_hudi |= BaseName(shown).starts_with(".hoodie_partition_metadata");
      // Hadoop marks a directory by an empty file.
      if (!hidden.empty() || file.path.ends_with("_$folder$")) continue;
      if (!seen_.insert(store_.Canonical(file.path)).second) continue;
      std::vector<std::string> partition = PartitionBetween(top, ParentPath(file.path));
      root.files.push_back({std::move(file), std::move(partition)});
    }
    LAKECURVE_RETURN_IF_ERROR(is_of_hudi ? tables_.Check(top) : tables_.CheckOwners(top));
    return root;
  }

  Store& store_;
  TableGuard tables_;
  std::set<std::string> seen_;
};

}  // namespace

absl::StatusOr<std::vector<FoundFile>> FindFiles(Store& store, std::span<const std::string> paths) {
  Finder finder(store);
  std::vector<Root> roots;
  for (const std::string& path : paths) {
    if (path.empty()) return Invalid("an input path is empty");
    LAKECURVE_ASSIGN_OR_RETURN(roots.emplace_back(), finder.Find(path));
  }
  // A shell expands table/*/ to paths that hold the partitions, so those that tell the roots apart
  // count as partitions too.
  std::string_view common = roots.front().directory;
  for (const Root& root : roots) {
    while (!common.empty() && !PathHolds(common, root.directory)) common = ParentPath(common);
  }
  std::vector<FoundFile> files;
  for (Root& root : roots) {
    const std::vector<std::string> outer = PartitionBetween(common, root.directory);
    for (FoundFile& file : root.files) {
      file.partition.insert(file.partition.begin(), outer.begin(), outer.end());
      files.push_back(std::move(file));
    }
  }
  if (files.empty()) {
    return absl::NotFoundError(
        Cat("no Parquet files in ", paths.front(), " (names that start with _ or . are skipped)"));
  }
  return files;
}

}  // namespace lakecurve::internal
