#include "lakecurve/column/view.h"

#include <bit>
#include <string>

#include "base/status.h"
#include "column/block.h"

namespace lakecurve {
namespace {

// Whether elements that are `held` on their own can stand for values of `type`.
bool CanStandFor(Type held, Type type) {
  if (held.is_variable_width()) return type.is_variable_width();
  const int width = held.byte_width();
  const bool opaque = held.id() == Type::kFixedBinary;
  if (type.id() == Type::kDecimal) {
    return (opaque || held.is_signed_integer()) && width >= 2 && width <= 32 &&
           std::has_single_bit(static_cast<unsigned>(width));
  }
  if (width != type.byte_width()) return false;
  if (held.is_signed_integer()) return internal::HasSignedOrdinals(type);
  if (held.is_unsigned_integer() && (type == Type::kBool || type == Type::kFloat16)) return true;
  return opaque || held == type;
}

std::string WhatStandsFor(Type type) {
  if (type.is_variable_width()) return "std::string or std::string_view";
  if (type.id() == Type::kDecimal) return "signed integers of 2, 4, 8, 16 or 32 bytes";
  if (type.id() == Type::kNull) return "ColumnView::Nulls";
  const char* kind = internal::HasSignedOrdinals(type)           ? "signed integers"
                     : type.is_float() && type != Type::kFloat16 ? "floats"
                     : internal::HasOrdinals(type)               ? "unsigned integers"
                                                                 : "arrays";
  return internal::Cat(type.byte_width(), "-byte ", kind);
}

}  // namespace

absl::StatusOr<ColumnView> ColumnView::Retyped(Type type) const {
  LAKECURVE_RETURN_IF_ERROR(type.Validate());
  if (!CanStandFor(type_, type)) {
    return internal::Invalid("elements of ", type_.ToString(), " cannot be viewed as ",
                             type.ToString(), ", which takes ", WhatStandsFor(type));
  }
  ColumnView view = *this;
  view.type_ = type;
  return view;
}

Scalar ColumnView::At(size_t row) const {
  internal::Block block;
  std::string bytes(type_.byte_width(), '\0');
  if (type_.is_variable_width()) {
    block.ReadRaw(Slice(row, 1));
    bytes = block.bytes()[0];
  } else {
    bytes = std::string(block.ReadFixed(Slice(row, 1), bytes.data()), bytes.size());
  }
  Scalar scalar;
  scalar.type_ = type_;
  if (!block.is_null(0)) scalar.bytes_ = std::move(bytes);
  return scalar;
}

}  // namespace lakecurve
