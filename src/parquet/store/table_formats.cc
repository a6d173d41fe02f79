#include "parquet/store/table_formats.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "arrow/filesystem/filesystem.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;
using arrow::fs::FileSystem;

// Such as v3.metadata.json or 00002-UUID.gz.metadata.json.
bool IsIcebergMetadata(const FileInfo& entry) {
  const std::string name = entry.base_name();
  return name.find(".metadata.json") != std::string::npos &&
         absl::ascii_isdigit(name[name.starts_with('v') ? 1 : 0]);
}

absl::Status RefuseTable(FileSystem& filesystem, const std::string& directory) {
  constexpr std::string_view kRemedy = "; use `lakecurve-table optimize` or lakecurve.optimize()";
  constexpr struct {
    std::string_view marker, kind, remedy;
  } kFormats[] = {{"_delta_log", "a Delta table", kRemedy},
                  {"metadata", "an Iceberg table", kRemedy},
                  {".hoodie", "a Hudi table", ""},
                  {"_spark_metadata", "the output of a Spark stream", ""}};
  for (const auto& [marker, kind, remedy] : kFormats) {
    LAKECURVE_ASSIGN_OR_RETURN(const FileInfo info,
                               FromArrow(filesystem.GetFileInfo(JoinPath(directory, marker))));
    if (!info.IsDirectory()) continue;
    if (marker == "metadata") {
      const auto entries = List(filesystem, info.path());
      if (absl::IsPermissionDenied(entries.status())) continue;  // Somebody else's, far above.
      LAKECURVE_RETURN_IF_ERROR(entries.status());
      if (std::ranges::none_of(*entries, IsIcebergMetadata)) continue;
    }
    return Invalid(directory, " is ", kind,
                   ". Only its metadata says which of its files count, so ",
                   "it is no place for plain Parquet", remedy);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status TableGuard::Check(std::string_view directory) {
  for (; !directory.empty() && asked_.emplace(directory).second;
       directory = ParentPath(directory)) {
    LAKECURVE_RETURN_IF_ERROR(RefuseTable(filesystem_, std::string(directory)));
  }
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
