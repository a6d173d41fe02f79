// Decides which key-value pairs of the input's footers hold for every file of the output.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_FOOTER_KEYS_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_FOOTER_KEYS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "parquet/footer/categories.h"
#include "parquet/footer/file_kind.h"

namespace lakecurve::internal {

// SchemaDescriptor::Equals looks at leaves alone, and so takes home.city for work.city.
bool SameSchema(const ::parquet::SchemaDescriptor& a, const ::parquet::SchemaDescriptor& b);

FooterKeys FooterKeysOf(const arrow::KeyValueMetadata* metadata);  // Which may be null.

// Keeps the keys on which the files agree, less facts about one file's rows, and warns of the rest.
// Keys that describe the schema are made to fit `schema`, and the calendar's are those of
// `calendar`. Fails if the files disagree on what their values mean.
// REQUIRES: every pandas range index that labels rows has been stored.
absl::StatusOr<FooterKeys> MergeFooterKeys(std::span<const FileKind> kinds,
                                           const ::parquet::SchemaDescriptor& schema,
                                           const CategoryColumns& categories,
                                           const FileKind& calendar,
                                           std::vector<std::string>& warnings);

// The columns that the kind's keys show to be no keys, and of no use to a filter.
std::vector<OpaqueColumn> OpaqueColumns(const FileKind& kind);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_FOOTER_KEYS_H_
