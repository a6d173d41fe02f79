#include "parquet/store/marks.h"

#include <optional>
#include <random>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {

absl::StatusOr<bool> IsMarked(parquet::Store& store, const std::string& directory) {
  constexpr std::string_view kTextOfVersion1 =
      "Written by lakecurve cluster, whose --overwrite may replace this directory.\n";
  const std::string path = JoinPath(directory, kMarkerName);
  LAKECURVE_ASSIGN_OR_RETURN(const std::optional<uint64_t> size, store.Size(path));
  if (size.value_or(0) < kTextOfVersion1.size()) return size == 0;
  LAKECURVE_ASSIGN_OR_RETURN(const auto read, store.Open({path, *size}));
  std::string text(kTextOfVersion1.size(), '\0');
  LAKECURVE_RETURN_IF_ERROR(read(0, text));
  return text == kTextOfVersion1;
}

absl::Status WriteEmptyFile(parquet::Store& store, const std::string& path,
                            const std::string& spill_directory) {
  LAKECURVE_ASSIGN_OR_RETURN(const auto sink, store.Create(path, spill_directory));
  return sink->Commit();
}

std::string NewRunId() {
  std::random_device random;
  return absl::StrFormat("%08x%08x", random(), random());
}

}  // namespace lakecurve::internal
