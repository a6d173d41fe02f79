#include <cstdint>
#include <string_view>

#include "base/status.h"
#include "key/specs.h"
#include "report/results.h"
#include "report/text.h"

namespace lakecurve::report {
namespace {

// From the path of a file, as the argument may have been a URI with credentials.
std::string_view OutputDirectory(const parquet::Input& input,
                                 const parquet::RewriteResult& result) {
  std::string_view path = result.files.front().path;
  for (size_t i = 0; i <= input.partition_fields().size(); ++i) {
    path = path.substr(0, path.rfind('/'));
  }
  return path;
}

}  // namespace

Rendering Render(const parquet::Input& input, const KeySpec& spec,
                 const parquet::RewriteResult& result) {
  uint64_t bytes = 0;
  uint64_t row_groups = 0;
  for (const parquet::WrittenFile& file : result.files) {
    bytes += file.size_bytes;
    row_groups += file.row_group_offsets.size();
  }
  return {internal::Cat("Wrote ", FormatCount(result.row_count, "row"), " to ",
                        OutputDirectory(input, result), " as ",
                        FormatCount(result.files.size(), "file"), " (",
                        FormatBytes(static_cast<double>(bytes)), ", ",
                        FormatCount(row_groups, "row group"), "), in ", FormatOrder(spec),
                        " order of ", FormatKeyColumns(spec.columns), ".\n"),
          Json::Object({{"rows", result.row_count},
                        {"files", result.files.size()},
                        {"row_groups", row_groups},
                        {"bytes", bytes},
                        {"spilled_bytes", result.spilled_bytes},
                        {"by", Json::ArrayOf(internal::KeyColumnNames(spec))},
                        {"order", FormatOrder(spec)}})};
}

}  // namespace lakecurve::report
