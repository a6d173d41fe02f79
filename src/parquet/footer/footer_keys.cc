#include "parquet/footer/footer_keys.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

#include "arrow/util/key_value_metadata.h"
#include "base/status.h"
#include "parquet/footer/arrow_merge.h"
#include "parquet/footer/arrow_schema.h"
#include "parquet/footer/calendar.h"
#include "parquet/footer/geo_metadata.h"
#include "parquet/footer/pandas_metadata.h"
#include "parquet/footer/spark_metadata.h"
#include "parquet/run/errors.h"
#include "parquet/schema.h"

namespace lakecurve::internal {
namespace {

using Merged = absl::StatusOr<std::optional<std::string>>;

// How the input was cut into pages, which is not how the output is.
bool DescribesPages(std::string_view key) { return key == "content_defined_chunking"; }

// Readers trust these over Parquet's own schema, so a stale one hides columns.
bool DescribesSchema(std::string_view key) {
  return key == kSparkSchemaKey || key == "parquet.avro.schema" || key == "avro.schema" ||
         key == "iceberg.schema";
}

// Hive shifts every timestamp by these.
bool DescribesValues(std::string_view key) {
  return key == "writer.time.zone" || key == "writer.zone.conversion.legacy";
}

// For a key whose contents we do not know.
Merged MergeText(std::span<const FileKind> kinds, const std::string& key,
                 const ::parquet::SchemaDescriptor& schema) {
  const FileKind* first = nullptr;
  for (const FileKind& kind : kinds) {
    const std::string* value = kind.Find(key);
    if (value == nullptr) continue;
    if (DescribesSchema(key)) {
      if (SameSchema(*kind.schema, schema)) return *value;
    } else if (first == nullptr) {
      first = &kind;
    } else if (*value != *first->Find(key)) {
      if (!DescribesValues(key)) return std::nullopt;
      return Invalid(first->path, " and ", kind.path,
                     " differ in it, and so in what their timestamps mean");
    }
  }
  return first != nullptr ? std::optional(*first->Find(key)) : std::nullopt;
}

Merged MergeValue(std::span<const FileKind> kinds, const std::string& key,
                  const ::parquet::SchemaDescriptor& schema, const CategoryColumns& categories) {
  const auto all_are = [&](auto test) {
    return std::ranges::all_of(kinds, [&](const FileKind& kind) {
      return kind.Find(key) == nullptr || test(*kind.Find(key));
    });
  };
  if (key == kGeoKey && all_are(IsGeoMetadata)) return MergeGeoMetadata(kinds);
  if (key == kPandasKey && all_are(IsPandasMetadata)) {
    return MergePandasMetadata(kinds, schema, categories);
  }
  if (key == kSparkSchemaKey && all_are(IsSparkSchema)) return MergeSparkSchemas(kinds, schema);
  return MergeText(kinds, key, schema);
}

// A schema that we cannot read can only be passed on as it is.
absl::Status KeepForeignSchema(std::span<const FileKind> kinds, const FileKind& foreign,
                               FooterKeys& keys) {
  const std::string& text = *foreign.Find(kArrowSchemaKey);
  for (const FileKind& kind : kinds) {
    const std::string* other = kind.Find(kArrowSchemaKey);
    if (other != nullptr && *other == text && SameSchema(*kind.schema, *foreign.schema)) continue;
    return Invalid(foreign.path, " has an Arrow schema that only its writer can read, as polars ",
                   "writes for an Int128, so it cannot be merged with that of ", kind.path);
  }
  keys.emplace_back(kArrowSchemaKey, text);
  return absl::OkStatus();
}

}  // namespace

bool SameSchema(const ::parquet::SchemaDescriptor& a, const ::parquet::SchemaDescriptor& b) {
  const int count = a.group_node()->field_count();
  if (b.group_node()->field_count() != count) return false;
  for (int i = 0; i < count; ++i) {
    if (!a.group_node()->field(i)->Equals(b.group_node()->field(i).get())) return false;
  }
  return true;
}

FooterKeys FooterKeysOf(const arrow::KeyValueMetadata* metadata) {
  FooterKeys keys;
  for (int64_t i = 0; metadata != nullptr && i < metadata->size(); ++i) {
    keys.emplace_back(metadata->key(i), metadata->value(i));
  }
  return keys;
}

absl::StatusOr<FooterKeys> MergeFooterKeys(std::span<const FileKind> kinds,
                                           const ::parquet::SchemaDescriptor& schema,
                                           const CategoryColumns& categories,
                                           const FileKind& calendar,
                                           std::vector<std::string>& warnings) {
  FooterKeys merged;
  std::set<std::string> seen = {kArrowSchemaKey};
  for (const FileKind& kind : kinds) {
    for (const auto& entry : kind.keys) {
      const std::string& key = entry.first;
      if (DescribesPages(key) || !seen.insert(key).second) continue;
      if (IsCalendarKey(key)) {
        if (const std::string* value = calendar.Find(key)) merged.emplace_back(key, *value);
        continue;
      }
      const Merged value = Catching([&] { return MergeValue(kinds, key, schema, categories); });
      LAKECURVE_RETURN_IF_ERROR(WithContext(Cat("the footer key ", key), value.status()));
      if (*value) {
        merged.emplace_back(key, **value);
      } else {
        warnings.push_back(Cat("the footer key ", key, " differs between files, and is dropped"));
      }
    }
  }
  if (const auto foreign = std::ranges::find_if(kinds, HasForeignArrowSchema);
      foreign != kinds.end()) {
    LAKECURVE_RETURN_IF_ERROR(KeepForeignSchema(kinds, *foreign, merged));
    return merged;
  }
  LAKECURVE_ASSIGN_OR_RETURN(const arrow::FieldVector fields, Catching([&] {
                               return MergeArrowFields(kinds, schema, categories, warnings);
                             }));
  if (!fields.empty()) LAKECURVE_RETURN_IF_ERROR(StoreArrowFields(fields, merged));
  return merged;
}

std::vector<OpaqueColumn> OpaqueColumns(const FileKind& kind) {
  std::vector<OpaqueColumn> opaque = SparkVariants(kind);
  std::ranges::move(OpaqueArrowColumns(kind), std::back_inserter(opaque));
  return opaque;
}

}  // namespace lakecurve::internal
