// Curves in the C interface.

#include "lakecurve/curve/curve.h"

#include <array>
#include <span>
#include <type_traits>

#include "base/status.h"
#include "c/boundary.h"
#include "lakecurve/c.h"
#include "lakecurve/curve/batch.h"

namespace {

using lakecurve::Curve;
using lakecurve::kMaxCurveColumns;
using lakecurve::internal::Invalid;

static_assert(LAKECURVE_CURVE_HILBERT == static_cast<int>(Curve::kHilbert) &&
              LAKECURVE_CURVE_Z_ORDER == static_cast<int>(Curve::kZOrder));

template <typename Coordinate, typename Void, typename Body>
absl::Status WithColumnsOf(const lakecurve_curve_options& options, Void* const* columns,
                           Body body) {
  using Pointer = std::conditional_t<std::is_const_v<Void>, const Coordinate*, Coordinate*>;
  std::array<Pointer, kMaxCurveColumns> typed;
  for (size_t c = 0; c < options.column_count; ++c) typed[c] = static_cast<Pointer>(columns[c]);
  return body(static_cast<Curve>(options.curve), options.bits,
              std::span<const Pointer>(typed.data(), options.column_count));
}

// Calls body(curve, bits, columns), with columns of the type that the options give.
template <typename Void, typename Body>
lakecurve_code WithColumns(const lakecurve_curve_options* given, Void* const* columns,
                           const void* keys, size_t key_size, lakecurve_error* error, Body body) {
  const auto call = [&] {
    lakecurve_curve_options options = {};
    LAKECURVE_RETURN_IF_ERROR(lakecurve::internal::CopyOptions(given, &options, sizeof(options)));
    if (options.curve != LAKECURVE_CURVE_HILBERT && options.curve != LAKECURVE_CURVE_Z_ORDER) {
      return Invalid("options.curve is ", options.curve, ", which is no LAKECURVE_CURVE_ constant");
    }
    if (options.column_count > kMaxCurveColumns) {
      return Invalid("options.column_count is ", options.column_count, "; the most is ",
                     kMaxCurveColumns);
    }
    if (options.coordinate_bytes == 4) return WithColumnsOf<uint32_t>(options, columns, body);
    if (options.coordinate_bytes == 8) return WithColumnsOf<uint64_t>(options, columns, body);
    return Invalid("options.coordinate_bytes must be 4 or 8, not ", options.coordinate_bytes);
  };
  return lakecurve::internal::Call(error,
                                   {{"options", given},
                                    {"columns", static_cast<const void*>(columns)},
                                    {"keys", keys, key_size}},
                                   call);
}

}  // namespace

lakecurve_code lakecurve_curve_encode(const lakecurve_curve_options* options,
                                      const void* const* columns, uint64_t* keys, size_t key_count,
                                      lakecurve_error* error) {
  return WithColumns(options, columns, keys, key_count, error, [&](Curve curve, int bits, auto in) {
    return EncodeKeys(curve, in, bits, {keys, key_count});
  });
}

lakecurve_code lakecurve_curve_decode(const lakecurve_curve_options* options, const uint64_t* keys,
                                      size_t key_count, void* const* columns,
                                      lakecurve_error* error) {
  return WithColumns(options, columns, keys, key_count, error,
                     [&](Curve curve, int bits, auto out) {
                       return DecodeKeys(curve, {keys, key_count}, bits, out);
                     });
}

lakecurve_code lakecurve_curve_encode_bytes(const lakecurve_curve_options* options,
                                            const void* const* columns, uint8_t* keys,
                                            size_t byte_count, lakecurve_error* error) {
  return WithColumns(options, columns, keys, byte_count, error,
                     [&](Curve curve, int bits, auto in) {
                       return EncodeKeyBytes(curve, in, bits, {keys, byte_count});
                     });
}

lakecurve_code lakecurve_curve_decode_bytes(const lakecurve_curve_options* options,
                                            const uint8_t* keys, size_t byte_count,
                                            void* const* columns, lakecurve_error* error) {
  return WithColumns(options, columns, keys, byte_count, error,
                     [&](Curve curve, int bits, auto out) {
                       return DecodeKeyBytes(curve, {keys, byte_count}, bits, out);
                     });
}
