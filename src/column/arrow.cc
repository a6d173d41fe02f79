#include "lakecurve/column/arrow.h"

#include <deque>
#include <optional>
#include <string_view>

#include "base/status.h"
#include "column/arrow_format.h"
#include "column/block.h"

namespace lakecurve {
namespace {

using internal::ArrowFormat;
using internal::Cat;
using internal::ColumnStorage;
using internal::Invalid;

constexpr size_t kMaxNesting = 64;

// Deques, because the views point into them as they grow.
struct Anchors {
  std::deque<ColumnStorage> dictionaries;
  std::deque<ColumnStorage::Parent> parents;
};

// A field at any depth: structs too, so that naming one gets a helpful error.
struct Node {
  const ArrowSchema* schema;
  std::vector<int64_t> children;  // The way down from the record batch.
};

struct FlatSchema {
  std::vector<std::string> names;
  std::vector<Node> nodes;
};

bool IsStruct(const ArrowSchema& schema) { return std::string_view(schema.format) == "+s"; }

bool SortsAsStored(const ArrowSchema& schema) {
  return internal::SortsAsStored(internal::ExtensionName(schema), IsStruct(schema));
}

absl::Status CheckSchema(const ArrowSchema* schema) {
  if (schema == nullptr || schema->release == nullptr || schema->format == nullptr ||
      (schema->n_children > 0 && schema->children == nullptr)) {
    return Invalid("the Arrow schema is released or malformed");
  }
  return absl::OkStatus();
}

absl::Status AddMembers(const ArrowSchema& parent, const std::string& prefix,
                        std::vector<int64_t>& way, FlatSchema& flat) {
  if (way.size() > kMaxNesting) return Invalid("structs nest more than ", kMaxNesting, " deep");
  for (int64_t i = 0; i < parent.n_children; ++i) {
    LAKECURVE_RETURN_IF_ERROR(CheckSchema(parent.children[i]));
    const ArrowSchema& child = *parent.children[i];
    const std::string part[] = {child.name != nullptr ? child.name : ""};
    way.push_back(i);
    flat.names.push_back(prefix + JoinColumnName(part));
    flat.nodes.push_back({&child, way});
    if (IsStruct(child) && SortsAsStored(child)) {
      LAKECURVE_RETURN_IF_ERROR(AddMembers(child, flat.names.back() + ".", way, flat));
    }
    way.pop_back();
  }
  return absl::OkStatus();
}

absl::StatusOr<FlatSchema> Flatten(const ArrowSchema& schema) {
  LAKECURVE_RETURN_IF_ERROR(CheckSchema(&schema));
  if (!IsStruct(schema)) {
    return Invalid("expected a record batch (a struct), not Arrow format '", schema.format, "'");
  }
  FlatSchema flat;
  std::vector<int64_t> way;
  LAKECURVE_RETURN_IF_ERROR(AddMembers(schema, "", way, flat));
  return flat;
}

// The type of a column's values, looking through a dictionary.
absl::StatusOr<Type> ValueType(const ArrowSchema& schema) {
  const ArrowSchema* values = schema.dictionary != nullptr ? schema.dictionary : &schema;
  LAKECURVE_RETURN_IF_ERROR(CheckSchema(values));
  if (values->dictionary != nullptr) return Invalid("a dictionary of dictionaries is unsupported");
  for (const ArrowSchema* part : {&schema, values}) {
    if (SortsAsStored(*part)) continue;
    return Invalid("the order of extension type ", internal::ExtensionName(*part),
                   " is unknown; cast the column to a plain type");
  }
  if (const auto format = internal::ParseArrowFormat(*values)) return format->type;
  return Invalid("unsupported type ", internal::DescribeArrowFormat(*values),
                 IsStruct(schema) ? "; name one of its members, after a dot"
                                  : "; use a bool, number, date, time, string or binary column");
}

absl::Status InColumn(std::string_view name, const absl::Status& status) {
  return internal::WithContext(Cat("column '", name, "'"), status);
}

// Checks that `array` has rows [first, first + size) and at least `buffer_count` buffers.
absl::Status CheckArray(const ArrowArray* array, int64_t first, int64_t size,
                        int64_t buffer_count) {
  if (array == nullptr || array->release == nullptr) return Invalid("the Arrow array is released");
  if (array->offset < 0 || size < 0 || array->length < size || array->length - size < first ||
      array->offset > INT64_MAX - array->length) {
    return Invalid("the Arrow array is shorter than its parent, or its length is invalid");
  }
  if (array->n_buffers < buffer_count || (buffer_count > 0 && array->buffers == nullptr)) {
    return Invalid("the Arrow array has ", array->n_buffers, " buffers, not ", buffer_count);
  }
  return absl::OkStatus();
}

const void* ValidityOf(const ArrowArray& array) {
  return array.null_count != 0 ? array.buffers[0] : nullptr;
}

// Rows [first, first + size) of an array, ignoring any dictionary.
absl::StatusOr<ColumnStorage> StorageOf(const ArrowFormat& format, const ArrowArray* array,
                                        int64_t first, int64_t size) {
  const bool all_null = format.kind == ColumnStorage::kAllNull;
  const int buffer_count = all_null ? 0 : format.type.is_variable_width() ? 3 : 2;
  LAKECURVE_RETURN_IF_ERROR(CheckArray(array, first, size, buffer_count));
  ColumnStorage storage{.kind = format.kind,
                        .value_bytes = format.value_bytes,
                        .offset = static_cast<size_t>(array->offset + first),
                        .size = static_cast<size_t>(size)};
  if (all_null) return storage;
  storage.validity = ValidityOf(*array);
  storage.values = array->buffers[1];
  if (storage.values == nullptr && size > 0) return Invalid("the Arrow array has no values");
  if (format.kind == ColumnStorage::kArrowViews) {
    storage.bytes = static_cast<const void*>(array->buffers + 2);
  } else if (format.type.is_variable_width()) {
    storage.bytes = array->buffers[2];
  }
  return storage;
}

absl::StatusOr<ColumnView> ViewOf(const ArrowSchema& schema, const ArrowArray* array, int64_t first,
                                  int64_t size, Anchors& anchors) {
  LAKECURVE_ASSIGN_OR_RETURN(const Type type, ValueType(schema));
  const std::optional<ArrowFormat> format = internal::ParseArrowFormat(schema);
  if (schema.dictionary != nullptr &&
      !(format && (format->type.is_signed_integer() || format->type.is_unsigned_integer()))) {
    return Invalid("dictionary codes must be integers");
  }
  LAKECURVE_ASSIGN_OR_RETURN(ColumnStorage storage, StorageOf(*format, array, first, size));
  if (schema.dictionary != nullptr) {
    const ArrowArray* entries = array->dictionary;
    if (entries == nullptr) return Invalid("the Arrow array lacks its dictionary");
    LAKECURVE_ASSIGN_OR_RETURN(
        anchors.dictionaries.emplace_back(),
        StorageOf(*internal::ParseArrowFormat(*schema.dictionary), entries, 0, entries->length));
    storage.dictionary = &anchors.dictionaries.back();
  }
  return internal::ColumnAccess::Make(type, storage);
}

// A struct's offset applies to its members too, so offsets add up on the way down.
absl::StatusOr<ColumnView> ViewOfMember(const Node& node, const ArrowArray& batch,
                                        Anchors& anchors) {
  std::vector<std::pair<const void*, int64_t>> masks;  // Each struct's validity and first bit.
  const ArrowArray* array = &batch;
  int64_t first = 0;
  for (const int64_t child : node.children) {
    LAKECURVE_RETURN_IF_ERROR(CheckArray(array, first, batch.length, 1));
    if (child >= array->n_children || array->children == nullptr) {
      return Invalid("the Arrow array has fewer children than its schema");
    }
    first += array->offset;
    if (const void* validity = ValidityOf(*array)) masks.emplace_back(validity, first);
    array = array->children[child];
  }
  LAKECURVE_ASSIGN_OR_RETURN(const ColumnView view,
                             ViewOf(*node.schema, array, first, batch.length, anchors));
  ColumnStorage storage = internal::ColumnAccess::storage(view);
  for (const auto& [validity, first_bit] : masks) {
    const ptrdiff_t shift = first_bit - static_cast<ptrdiff_t>(storage.offset);
    anchors.parents.push_back({validity, shift, storage.parent});
    storage.parent = &anchors.parents.back();
  }
  return internal::ColumnAccess::Make(view.type(), storage);
}

}  // namespace

struct ArrowBatch::Extras {
  Anchors anchors;
};

absl::StatusOr<std::vector<Field>> ArrowFields(const ArrowSchema& schema) {
  LAKECURVE_ASSIGN_OR_RETURN(const FlatSchema flat, Flatten(schema));
  std::vector<Field> fields;
  for (size_t i = 0; i < flat.nodes.size(); ++i) {
    const absl::StatusOr<Type> type = ValueType(*flat.nodes[i].schema);
    if (type.ok()) fields.push_back({flat.names[i], *type});
  }
  return fields;
}

absl::StatusOr<std::vector<Field>> ArrowFields(const ArrowSchema& schema,
                                               std::span<const std::string> names) {
  LAKECURVE_ASSIGN_OR_RETURN(const FlatSchema flat, Flatten(schema));
  std::vector<Field> fields;
  for (const std::string& name : names) {
    LAKECURVE_ASSIGN_OR_RETURN(const size_t i, FindColumn(flat.names, name));
    const absl::StatusOr<Type> type = ValueType(*flat.nodes[i].schema);
    if (!type.ok()) return InColumn(flat.names[i], type.status());
    fields.push_back({flat.names[i], *type});
  }
  return fields;
}

absl::StatusOr<ArrowBatch> ArrowBatch::Import(const ArrowSchema& schema, const ArrowArray& array,
                                              std::span<const std::string> names) {
  LAKECURVE_ASSIGN_OR_RETURN(const FlatSchema flat, Flatten(schema));
  ArrowBatch batch;
  batch.extras_ = std::make_shared<Extras>();
  for (const std::string& name : names) {
    LAKECURVE_ASSIGN_OR_RETURN(const size_t i, FindColumn(flat.names, name));
    const auto view = ViewOfMember(flat.nodes[i], array, batch.extras_->anchors);
    if (!view.ok()) return InColumn(flat.names[i], view.status());
    batch.columns_.push_back(*view);
  }
  return batch;
}

absl::StatusOr<ArrowBatch> ArrowBatch::ImportColumn(const ArrowSchema& schema,
                                                    const ArrowArray& array) {
  LAKECURVE_RETURN_IF_ERROR(CheckSchema(&schema));
  ArrowBatch batch;
  batch.extras_ = std::make_shared<Extras>();
  LAKECURVE_ASSIGN_OR_RETURN(batch.columns_.emplace_back(),
                             ViewOf(schema, &array, 0, array.length, batch.extras_->anchors));
  return batch;
}

}  // namespace lakecurve
