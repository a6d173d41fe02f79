// The C interface's options for keys and layouts, as the library's.

#ifndef LAKECURVE_SRC_C_KEY_OPTIONS_H_
#define LAKECURVE_SRC_C_KEY_OPTIONS_H_

#include "absl/status/statusor.h"
#include "lakecurve/c.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/layout/layout.h"

namespace lakecurve::internal {

// Null gives the defaults.
absl::StatusOr<LayoutOptions> ToLayoutOptions(const lakecurve_layout_options* given);

struct KeyRequest {
  KeySpec spec;  // With names as the caller spelt them, and no types.
  LayoutOptions layout;
};

absl::StatusOr<KeyRequest> ToKeyRequest(const lakecurve_key_options* given);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_C_KEY_OPTIONS_H_
