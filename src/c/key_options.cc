#include "c/key_options.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "c/boundary.h"

namespace lakecurve::internal {
namespace {

CompatOptions ToCompatOptions(const lakecurve_key_options& options) {
  CompatOptions compat = {.max_key_bytes = options.max_key_bytes};
  if (options.var_length != 0) compat.var_length = options.var_length;
  if (options.ranges != 0) compat.ranges = options.ranges;
  if (const double* box = options.extent) compat.extent = GeoBox{box[0], box[1], box[2], box[3]};
  return compat;
}

}  // namespace

absl::StatusOr<LayoutOptions> ToLayoutOptions(const lakecurve_layout_options* given) {
  lakecurve_layout_options options = {};
  if (given != nullptr) LAKECURVE_RETURN_IF_ERROR(CopyOptions(given, &options, sizeof(options)));
  LayoutOptions layout = {.file_count = std::max(options.file_count, 1U),
                          .row_groups_per_file = std::max(options.row_groups_per_file, 1U),
                          .max_row_group_rows = options.max_row_group_rows};
  if (options.size_tolerance != nullptr) layout.size_tolerance = *options.size_tolerance;
  return layout;
}

absl::StatusOr<KeyRequest> ToKeyRequest(const lakecurve_key_options* given) {
  lakecurve_key_options options = {};
  LAKECURVE_RETURN_IF_ERROR(CopyOptions(given, &options, sizeof(options)));
  if (options.by == nullptr) return Invalid("options.by is NULL; it names the key columns");
  if (options.reserved != 0) return Invalid("options.reserved must be 0");
  KeySpec spec = {.bits = options.bits,
                  .max_boundaries = options.max_boundaries,
                  .compat = ToCompatOptions(options)};
  LAKECURVE_ASSIGN_OR_RETURN(spec.columns, ParseKeyColumns(options.by));
  if (options.order != nullptr) {
    LAKECURVE_RETURN_IF_ERROR(ParseOrder(options.order, spec));
  }
  if (options.scale != nullptr) {
    LAKECURVE_ASSIGN_OR_RETURN(spec.scale, ParseScale(options.scale));
  }
  LAKECURVE_ASSIGN_OR_RETURN(const LayoutOptions layout, ToLayoutOptions(options.layout));
  return KeyRequest{std::move(spec), layout};
}

}  // namespace lakecurve::internal
