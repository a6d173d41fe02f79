#include "parquet/store/table_formats.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "arrow/filesystem/filesystem.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/local_store.h"
#include "parquet/store/locate.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

struct Format {
  std::string_view marker;  // The name of a directory.
  std::string_view kind;
  std::string_view remedy;
};

constexpr std::string_view kDeltaMarker = "_delta_log";
constexpr std::string_view kIcebergMarker = "metadata";
constexpr std::string_view kRemedy = "; use `lakecurve-table` or lakecurve.optimize()";
constexpr Format kFormats[] = {{kDeltaMarker, "a Delta table", kRemedy},
                               {kIcebergMarker, "an Iceberg table", kRemedy},
                               {".hoodie", "a Hudi table", ""},
                               {"_spark_metadata", "the output of a Spark stream", ""}};

absl::Status Refusal(std::string_view directory, const Format& format) {
  return Invalid(directory, " is ", format.kind,
                 ". Only its metadata says which of its files count, so ",
                 "it is no place for plain Parquet", format.remedy);
}

// Such as v3.metadata.json or 00002-UUID.gz.metadata.json.
bool IsIcebergMetadata(std::string_view name) {
  return name.find(".metadata.json") != std::string::npos &&
         absl::ascii_isdigit(name[name.starts_with('v') ? 1 : 0]);
}

absl::Status CheckOnDisk(std::string_view directory, const Format& format) {
  const std::string marker = JoinPath(directory, format.marker);
  LAKECURVE_ASSIGN_OR_RETURN(const auto info, FromArrow(Disk().GetFileInfo(marker)));
  if (!info.IsDirectory()) return absl::OkStatus();
  if (format.marker != kIcebergMarker) return Refusal(directory, format);
  LAKECURVE_ASSIGN_OR_RETURN(const auto entries, ListDisk(marker));
  const bool is_table =
      std::ranges::any_of(entries, IsIcebergMetadata, &arrow::fs::FileInfo::base_name);
  return is_table ? Refusal(directory, format) : absl::OkStatus();
}

absl::Status CheckOnStore(parquet::Store& store, std::string_view directory, const Format& format) {
  LAKECURVE_ASSIGN_OR_RETURN(const auto files, store.List(JoinPath(directory, format.marker)));
  for (const parquet::StoredFile& file : files) {
    LAKECURVE_RETURN_IF_ERROR(CheckNotTableMetadata(file.path));
  }
  return absl::OkStatus();
}

bool MayLieInTable(std::string_view directory) {
  constexpr size_t kRandomPrefixLength = 2;  // Delta's.
  for (; !ParentPath(directory).empty(); directory = ParentPath(directory)) {
    const std::string_view name = BaseName(directory);
    if (IsPartitionDirectory(name) || name == "data" || name == "_change_data" ||
        name.size() == kRandomPrefixLength || std::ranges::all_of(name, absl::ascii_isdigit)) {
      return true;
    }
  }
  return false;
}

}  // namespace

absl::Status CheckNotTableMetadata(std::string_view path) {
  const std::string_view parent = ParentPath(path);
  for (std::string_view at = parent; !ParentPath(at).empty(); at = ParentPath(at)) {
    const Format* format = std::ranges::find(kFormats, BaseName(at), &Format::marker);
    if (format == std::end(kFormats)) continue;
    if (format->marker != kIcebergMarker || (at == parent && IsIcebergMetadata(BaseName(path)))) {
      return Refusal(ParentPath(at), *format);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> IsDeltaTable(const std::string& path) {
  LAKECURVE_ASSIGN_OR_RETURN(const Located place, Locate({&path, 1}, nullptr));
  const auto log = place.store->List(JoinPath(place.paths[0], kDeltaMarker));
  if (!log.ok() && !absl::IsPermissionDenied(log.status())) return log.status();
  return log.ok() && !log->empty();
}

absl::Status TableGuard::Check(std::string_view directory) {
  for (; !directory.empty(); directory = ParentPath(directory)) {
    LAKECURVE_RETURN_IF_ERROR(CheckOne(directory));
  }
  return absl::OkStatus();
}

absl::Status TableGuard::CheckOwners(std::string_view directory) {
  for (; MayLieInTable(directory); directory = ParentPath(directory)) {
    LAKECURVE_RETURN_IF_ERROR(CheckOne(ParentPath(directory)));
  }
  return absl::OkStatus();
}

absl::Status TableGuard::CheckOne(std::string_view directory) {
  if (directory.empty() || !asked_.emplace(directory).second) return absl::OkStatus();
  for (const Format& format : kFormats) {
    absl::Status status =
        IsLocal(store_) ? CheckOnDisk(directory, format) : CheckOnStore(store_, directory, format);
    // What may not be listed is somebody else's, far above.
    if (!status.ok() && !absl::IsPermissionDenied(status)) return status;
  }
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
