// GeoParquet's footer key "geo", which mixes facts about the table with facts about one file.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_GEO_METADATA_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_GEO_METADATA_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "parquet/footer/file_kind.h"

namespace lakecurve::internal {

// Whether `text` is GeoParquet's, and not some other use of the key.
bool IsGeoMetadata(std::string_view text);

// What holds for any of the files' rows. Bounding boxes go, as do lists of several geometry types,
// and whatever is not said of every file that has the column, such as a covering. Fails if the
// files differ in a column's encoding, coordinate system, edges or epoch.
// REQUIRES: some kind has the key, and IsGeoMetadata of each that has.
absl::StatusOr<std::string> MergeGeoMetadata(std::span<const FileKind> kinds);

// Equal for the metadata of two GeoArrow types that mean the same.
std::string GeoArrowMeaning(std::string_view metadata);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_GEO_METADATA_H_
