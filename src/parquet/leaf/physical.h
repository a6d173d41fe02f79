// Parquet's physical types, as its column readers and writers pass them.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_PHYSICAL_H_
#define LAKECURVE_SRC_PARQUET_LEAF_PHYSICAL_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "parquet/types.h"

namespace lakecurve::internal {

// Returns visit(::parquet::Int32Type{}), or likewise for the type given.
template <typename Visit>
auto VisitPhysicalType(::parquet::Type::type type, Visit visit) {
  switch (type) {
    case ::parquet::Type::BOOLEAN:
      return visit(::parquet::BooleanType{});
    case ::parquet::Type::INT32:
      return visit(::parquet::Int32Type{});
    case ::parquet::Type::INT64:
      return visit(::parquet::Int64Type{});
    case ::parquet::Type::INT96:
      return visit(::parquet::Int96Type{});
    case ::parquet::Type::FLOAT:
      return visit(::parquet::FloatType{});
    case ::parquet::Type::DOUBLE:
      return visit(::parquet::DoubleType{});
    case ::parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return visit(::parquet::FLBAType{});
    default:
      return visit(::parquet::ByteArrayType{});
  }
}

template <typename T>
inline constexpr bool kIsByteArray = std::is_same_v<T, ::parquet::ByteArray>;

// Whether a T points to its bytes, rather than being them.
template <typename T>
inline constexpr bool kIsPointer = kIsByteArray<T> || std::is_same_v<T, ::parquet::FLBA>;

template <typename T>
std::string_view BytesOf(const T& value, size_t width) {
  if constexpr (kIsByteArray<T>) {
    return {reinterpret_cast<const char*>(value.ptr), value.len};
  } else if constexpr (kIsPointer<T>) {
    return {reinterpret_cast<const char*>(value.ptr), width};
  } else {
    return {reinterpret_cast<const char*>(&value), sizeof(T)};
  }
}

// The inverse. The value may point to `bytes`.
template <typename T>
T ValueOf(std::string_view bytes) {
  T value{};
  if constexpr (kIsByteArray<T>) value.len = static_cast<uint32_t>(bytes.size());
  if constexpr (kIsPointer<T>) {
    value.ptr = reinterpret_cast<const uint8_t*>(bytes.data());
  } else {
    std::memcpy(&value, bytes.data(), sizeof(T));
  }
  return value;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_PHYSICAL_H_
