#include <cstdint>

#include "base/status.h"
#include "key/specs.h"
#include "report/results.h"
#include "report/text.h"

namespace lakecurve::report {

Rendering Render(const parquet::RewriteResult& result, const KeySpec& spec,
                 const std::string& directory) {
  uint64_t bytes = 0;
  uint64_t row_groups = 0;
  for (const parquet::WrittenFile& file : result.files) {
    bytes += file.size_bytes;
    row_groups += file.row_group_offsets.size();
  }
  return {internal::Cat("Wrote ", FormatCount(result.row_count, "row"), " to ", directory, " as ",
                        FormatCount(result.files.size(), "file"), " (",
                        FormatBytes(static_cast<double>(bytes)), ", ",
                        FormatCount(row_groups, "row group"), "), in ", OrderName(spec.order),
                        " order of ", FormatKeyColumns(spec.columns), ".\n"),
          Json::Object({{"rows", result.row_count},
                        {"files", result.files.size()},
                        {"row_groups", row_groups},
                        {"bytes", bytes},
                        {"spilled_bytes", result.spilled_bytes},
                        {"by", Json::ArrayOf(internal::KeyColumnNames(spec))},
                        {"order", OrderName(spec.order)}})};
}

}  // namespace lakecurve::report
