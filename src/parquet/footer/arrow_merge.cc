#include "parquet/footer/arrow_merge.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <utility>

#include "arrow/type.h"
#include "arrow/type_traits.h"
#include "arrow/util/key_value_metadata.h"
#include "base/status.h"
#include "column/arrow_format.h"
#include "parquet/arrow/schema.h"
#include "parquet/footer/arrow_schema.h"
#include "parquet/footer/geo_metadata.h"
#include "parquet/properties.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

using FieldPtr = std::shared_ptr<arrow::Field>;
using TypePtr = std::shared_ptr<arrow::DataType>;

// polars lists an Enum's values under a key that starts so, each as its length, ";" and itself.
constexpr std::string_view kEnumKey = "_PL_ENUM_VALUES";
constexpr std::string_view kCategoricalKey = "_PL_CATEGORICAL";

// What one kind of file says of a field.
struct Claim {
  FieldPtr field;
  const FileKind* kind;
};

// What all kinds say of a field.
struct Claims {
  std::string name;  // For messages.
  std::vector<Claim> stated;
  const FileKind* silent = nullptr;  // One that has the column, but no Arrow schema.
  bool is_everywhere = true;         // Every kind states it.
};

bool IsGeoArrow(const arrow::Field& field) {
  return MetadataOf(field, kExtensionNameKey).starts_with("geoarrow.");
}

// What the field says of its values beyond Parquet's schema and the key "geo". Usually nothing.
std::string Meaning(const arrow::Field& field) {
  const std::string extension = MetadataOf(field, kExtensionNameKey);
  if (extension.empty() || extension == "arrow.uuid" || extension == "arrow.json" ||
      IsGeoArrow(field)) {
    return field.type()->id() == arrow::Type::DURATION ? field.type()->ToString() : "";
  }
  return Cat(extension, MetadataOf(field, kExtensionMetadataKey));
}

// The same for what a file need not state, so long as it states nothing else.
std::string Detail(const arrow::Field& field) {
  if (IsGeoArrow(field)) return GeoArrowMeaning(MetadataOf(field, kExtensionMetadataKey));
  if (field.type()->id() != arrow::Type::TIMESTAMP) return "";
  const std::string& zone = static_cast<const arrow::TimestampType&>(*field.type()).timezone();
  return zone == "+00:00" || zone == "Etc/UTC" ? "UTC" : zone;
}

absl::Status CheckMeanings(const Claims& claims) {
  const auto differ = [&](const Claim& claim, const std::string& here, const FileKind& kind,
                          const std::string& there) {
    return Invalid("column ", claims.name, " is ", here.empty() ? "plain" : here, " in ",
                   claim.kind->path, " but ", there.empty() ? "plain" : there, " in ", kind.path);
  };
  const Claim& first = claims.stated[0];
  const std::string meaning = Meaning(*first.field);
  if (!meaning.empty() && claims.silent != nullptr) {
    return differ(first, meaning, *claims.silent, "");
  }
  const Claim* detailed = nullptr;
  for (const Claim& claim : claims.stated) {
    if (Meaning(*claim.field) != meaning) {
      return differ(first, meaning, *claim.kind, Meaning(*claim.field));
    }
    const std::string detail = Detail(*claim.field);
    if (detail.empty()) continue;
    if (detailed == nullptr) detailed = &claim;
    if (detail != Detail(*detailed->field)) {
      return differ(*detailed, Cat("in ", Detail(*detailed->field)), *claim.kind,
                    Cat("in ", detail));
    }
  }
  return absl::OkStatus();
}

// The first claim's metadata, less what another contradicts.
std::shared_ptr<arrow::KeyValueMetadata> SharedMetadata(const Claims& claims) {
  const auto& first = claims.stated[0].field->metadata();
  if (first == nullptr) return nullptr;
  auto shared = std::make_shared<arrow::KeyValueMetadata>();
  for (int64_t i = 0; i < first->size(); ++i) {
    const std::string& key = first->key(i);
    const auto agrees = [&](const Claim& claim) {
      const std::string value = MetadataOf(*claim.field, key);
      return value.empty() || value == first->value(i);
    };
    const bool is_settled = key.starts_with("ARROW:extension:") || key.starts_with(kEnumKey);
    if (is_settled || std::ranges::all_of(claims.stated, agrees)) {
      shared->Append(key, first->value(i));
    }
  }
  return shared;
}

// `codes`, or else the narrowest wider type of its sign that can number `count` categories.
TypePtr CodesFor(const TypePtr& codes, uint64_t count) {
  const bool is_signed = arrow::is_signed_integer(codes->id());
  for (const TypePtr& type : is_signed ? arrow::SignedIntTypes() : arrow::UnsignedIntTypes()) {
    const int bits = std::min(type->bit_width() - is_signed, 63);
    if (type->bit_width() >= codes->bit_width() && count < uint64_t{1} << bits) return type;
  }
  return codes;
}

class Merger {
 public:
  Merger(const CategoryColumns& categories, std::vector<std::string>& warnings)
      : categories_(categories), warnings_(warnings) {}

  // `implied` is the field as Parquet's schema gives it. Call this on each in turn.
  absl::StatusOr<FieldPtr> Merge(const FieldPtr& implied, Claims claims) {
    const int child_count = implied->type()->num_fields();
    claims.is_everywhere &=
        0 == std::erase_if(claims.stated, [&](const Claim& claim) {
          const arrow::DataType& type = *claim.field->type();
          return type.id() == arrow::Type::NA || type.num_fields() != child_count;
        });
    if (claims.stated.empty()) {
      VisitLeaves({implied}, [&](int, const arrow::Field&) { ++next_leaf_; });
      return implied;
    }
    LAKECURVE_RETURN_IF_ERROR(CheckMeanings(claims));
    auto metadata = SharedMetadata(claims);
    LAKECURVE_ASSIGN_OR_RETURN(const TypePtr type,
                               child_count > 0 ? MergeNested(*implied->type(), claims)
                                               : MergeLeaf(implied->type(), claims, metadata));
    return arrow::field(claims.stated[0].field->name(), type, implied->nullable(), metadata);
  }

 private:
  absl::StatusOr<TypePtr> MergeNested(const arrow::DataType& implied, const Claims& claims) {
    arrow::FieldVector children;
    for (int i = 0; const FieldPtr& child : implied.fields()) {
      Claims inner{Cat(claims.name, ".", child->name()), {}, claims.silent, claims.is_everywhere};
      for (const auto& [field, kind] : claims.stated) {
        const int named = arrow::Schema(field->type()->fields()).GetFieldIndex(child->name());
        inner.stated.push_back({field->type()->field(named < 0 ? i : named), kind});
      }
      LAKECURVE_ASSIGN_OR_RETURN(children.emplace_back(), Merge(child, std::move(inner)));
      ++i;
    }
    TypePtr type = WithChildren(*claims.stated[0].field->type(), children);
    const bool is_agreed = std::ranges::all_of(claims.stated, [&](const Claim& claim) {
      return WithChildren(*claim.field->type(), children)->Equals(type);
    });
    const bool is_true = claims.is_everywhere || type->id() != arrow::Type::FIXED_SIZE_LIST;
    return is_agreed && is_true ? type : WithChildren(implied, children);
  }

  absl::StatusOr<TypePtr> MergeLeaf(const TypePtr& implied, const Claims& claims,
                                    std::shared_ptr<arrow::KeyValueMetadata>& metadata) {
    const auto found = categories_.find(next_leaf_++);
    const auto type_of = [](const Claim& claim) { return claim.field->type(); };
    for (const Claim& claim : claims.stated) {
      if (found != categories_.end() && type_of(claim)->id() == arrow::Type::DICTIONARY) {
        return MergeDictionary(static_cast<const arrow::DictionaryType&>(*type_of(claim)),
                               found->second, claims, metadata);
      }
    }
    TypePtr first = type_of(claims.stated[0]);
    const bool is_agreed = std::ranges::all_of(
        claims.stated, [&](const TypePtr& type) { return type->Equals(first); }, type_of);
    // Arrow's reader takes only the zone of a timestamp from here.
    if (is_agreed || first->id() == arrow::Type::TIMESTAMP) return first;
    if (implied->id() == arrow::Type::STRING) return arrow::large_utf8();
    return implied->id() == arrow::Type::BINARY ? arrow::large_binary() : implied;
  }

  TypePtr MergeDictionary(const arrow::DictionaryType& type, const CategoryColumn& column,
                          const Claims& claims,
                          std::shared_ptr<arrow::KeyValueMetadata>& metadata) {
    const Categories& categories = column.categories;
    const TypePtr codes =
        CodesFor(type.index_type(), categories.is_known() ? categories.values().size() : INT32_MAX);
    bool is_enum = false;
    for (int64_t i = metadata != nullptr ? metadata->size() : 0; i-- > 0;) {
      const std::string key = metadata->key(i);
      if (key.starts_with(kEnumKey) && categories.is_known()) {
        std::string list;
        for (const std::string& value : categories.values()) list += Cat(value.size(), ";", value);
        (void)metadata->Set(key, list);
        is_enum = true;
      } else if (key.starts_with(kEnumKey) ||
                 (key.starts_with(kCategoricalKey) && !codes->Equals(type.index_type()))) {
        (void)metadata->Delete(i);
      }
    }
    if (column.is_ordered && !categories.has_one_order()) {
      warnings_.push_back(Cat("no file orders all the categories of ", claims.name,
                              ", so they are ",
                              is_enum ? "listed as they were met" : "no longer ordered"));
    }
    return arrow::dictionary(codes, type.value_type(),
                             column.is_ordered && (is_enum || categories.has_one_order()));
  }

  const CategoryColumns& categories_;
  std::vector<std::string>& warnings_;
  int next_leaf_ = 0;
};

Claims ClaimsOn(std::span<const FileKind> kinds, const std::string& name, int position) {
  Claims claims{name};
  for (const FileKind& kind : kinds) {
    const ::parquet::schema::GroupNode& root = *kind.schema->group_node();
    // By position first, since two columns may have one name.
    const bool is_there = position < root.field_count() && root.field(position)->name() == name;
    const int index = is_there ? position : root.FieldIndex(name);
    if (index >= 0 && !kind.arrow_fields.empty()) {
      claims.stated.push_back({kind.arrow_fields[index]->WithName(name), &kind});
      continue;
    }
    claims.is_everywhere = false;
    if (index >= 0 && !root.field(index)->logical_type()->is_null()) claims.silent = &kind;
  }
  return claims;
}

}  // namespace

absl::StatusOr<arrow::FieldVector> MergeArrowFields(std::span<const FileKind> kinds,
                                                    const ::parquet::SchemaDescriptor& schema,
                                                    const CategoryColumns& categories,
                                                    std::vector<std::string>& warnings) {
  arrow::FieldVector fields;
  if (std::ranges::all_of(kinds, [](const FileKind& kind) { return kind.arrow_fields.empty(); })) {
    return fields;
  }
  std::shared_ptr<arrow::Schema> implied;
  LAKECURVE_RETURN_IF_ERROR(FromArrow(::parquet::arrow::FromParquetSchema(&schema, &implied)));
  Merger merger(categories, warnings);
  for (int i = 0; const FieldPtr& field : WithoutExtensionTypes(implied->fields())) {
    LAKECURVE_ASSIGN_OR_RETURN(fields.emplace_back(),
                               merger.Merge(field, ClaimsOn(kinds, field->name(), i++)));
  }
  return fields;
}

std::vector<std::string_view> EnumValuesOf(const arrow::Field& field) {
  std::vector<std::string_view> values;
  for (int64_t i = 0; field.metadata() != nullptr && i < field.metadata()->size(); ++i) {
    if (!field.metadata()->key(i).starts_with(kEnumKey)) continue;
    for (std::string_view rest = field.metadata()->value(i); !rest.empty();) {
      size_t length = 0;
      rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr -
                         rest.data());
      if (!rest.starts_with(';') || length >= rest.size()) return {};
      values.push_back(rest.substr(1, length));
      rest.remove_prefix(1 + length);
    }
    break;
  }
  return values;
}

}  // namespace lakecurve::internal
