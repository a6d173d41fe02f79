// The row encoder in the C interface.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "c/boundary.h"
#include "c/handles.h"
#include "column/arrow_export.h"
#include "lakecurve/c.h"
#include "lakecurve/column/arrow.h"
#include "lakecurve/encode/row_encoder.h"

struct lakecurve_row_encoder {
  absl::StatusOr<lakecurve::ArrowBatch> Import(const ArrowSchema* schema, const ArrowArray* batch,
                                               lakecurve_scratch* scratch) const {
    return lakecurve::ArrowBatch::Import(*schema, *batch, names, &scratch->columns);
  }

  lakecurve::RowEncoder encoder;
  std::vector<std::string> names;
};

namespace {

using lakecurve::ArrowBatch;
using lakecurve::RowEncoder;
using lakecurve::internal::Call;
using lakecurve::internal::Invalid;

absl::StatusOr<lakecurve_row_encoder> MakeEncoder(std::span<const lakecurve_sort_field> given,
                                                  const ArrowSchema& schema) {
  std::vector<std::string> names;
  for (const lakecurve_sort_field& field : given) {
    if (field.name == nullptr) return Invalid("fields[", names.size(), "].name is NULL");
    names.emplace_back(field.name);
  }
  LAKECURVE_ASSIGN_OR_RETURN(const auto columns, lakecurve::ArrowFields(schema, names));
  std::vector<lakecurve::SortField> fields;
  for (size_t i = 0; i < given.size(); ++i) {
    names[i] = columns[i].name;
    fields.push_back({.type = columns[i].type,
                      .descending = given[i].descending != 0,
                      .nulls_last = given[i].nulls_last != 0,
                      .fixed_width = given[i].fixed_width});
  }
  LAKECURVE_ASSIGN_OR_RETURN(RowEncoder encoder, RowEncoder::Create(fields));
  return lakecurve_row_encoder{std::move(encoder), std::move(names)};
}

}  // namespace

lakecurve_code lakecurve_row_encoder_new(const lakecurve_sort_field* fields, size_t field_count,
                                         const ArrowSchema* schema, lakecurve_row_encoder** encoder,
                                         lakecurve_error* error) {
  const auto make = [&]() -> absl::StatusOr<lakecurve_row_encoder> {
    LAKECURVE_ASSIGN_OR_RETURN(const auto given,
                               lakecurve::internal::CopyOptionsArray(fields, field_count));
    return MakeEncoder(given, *schema);
  };
  return lakecurve::internal::Create(encoder, error,
                                     {{"fields", fields, field_count}, {"schema", schema}}, make);
}

void lakecurve_row_encoder_free(lakecurve_row_encoder* encoder) { delete encoder; }

lakecurve_code lakecurve_row_encoder_measure(const lakecurve_row_encoder* encoder,
                                             const ArrowSchema* schema, const ArrowArray* batch,
                                             lakecurve_scratch* scratch, size_t* offsets,
                                             size_t offset_count, lakecurve_error* error) {
  const auto measure = [&] {
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows, encoder->Import(schema, batch, scratch));
    return encoder->encoder.Measure(rows.columns(), {offsets, offset_count});
  };
  return Call(error,
              {{"encoder", encoder},
               {"schema", schema},
               {"batch", batch},
               {"scratch", scratch},
               {"offsets", offsets}},
              measure);
}

lakecurve_code lakecurve_row_encoder_encode(const lakecurve_row_encoder* encoder,
                                            const ArrowSchema* schema, const ArrowArray* batch,
                                            lakecurve_scratch* scratch, const size_t* offsets,
                                            size_t offset_count, void* bytes, size_t capacity,
                                            lakecurve_error* error) {
  const auto encode = [&] {
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows, encoder->Import(schema, batch, scratch));
    return encoder->encoder.Encode(rows.columns(), {offsets, offset_count},
                                   {static_cast<char*>(bytes), capacity});
  };
  return Call(error,
              {{"encoder", encoder},
               {"schema", schema},
               {"batch", batch},
               {"scratch", scratch},
               {"offsets", offsets},
               {"bytes", bytes, capacity}},
              encode);
}

lakecurve_code lakecurve_row_encoder_decode(const lakecurve_row_encoder* encoder,
                                            const void* const* rows, const size_t* sizes,
                                            size_t row_count, ArrowSchema* schema,
                                            ArrowArray* batch, lakecurve_error* error) {
  if (schema != nullptr) schema->release = nullptr;
  if (batch != nullptr) batch->release = nullptr;
  const auto decode = [&] {
    std::vector<std::string_view> views(row_count);
    for (size_t i = 0; i < row_count; ++i) {
      if (rows[i] == nullptr) return Invalid("rows[", i, "] is NULL");
      views[i] = {static_cast<const char*>(rows[i]), sizes[i]};
    }
    LAKECURVE_ASSIGN_OR_RETURN(auto columns, encoder->encoder.Decode(views));
    lakecurve::internal::ExportArrow(encoder->names, std::move(columns), *schema, *batch);
    return absl::OkStatus();
  };
  return Call(error,
              {{"encoder", encoder},
               {"rows", static_cast<const void*>(rows), row_count},
               {"sizes", sizes, row_count},
               {"schema", schema},
               {"batch", batch}},
              decode);
}
