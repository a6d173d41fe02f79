#include "parquet/input/array_bytes.h"

#include <algorithm>

#include "arrow/extension_type.h"
#include "arrow/type.h"
#include "arrow/type_traits.h"
#include "base/bytes.h"

namespace lakecurve::internal {
namespace {

using arrow::ArraySpan;
using Id = arrow::Type;

// An offset, a size or a code, none of which is negative.
int64_t Integer(const ArraySpan& array, int buffer, int width, int64_t row) {
  const uint8_t* const values = array.buffers[buffer].data;
  const int64_t slot = array.offset + row;
  return width == 1   ? Load<uint8_t>(values, slot)
         : width == 2 ? Load<uint16_t>(values, slot)
         : width == 4 ? Load<uint32_t>(values, slot)
                      : Load<int64_t>(values, slot);
}

}  // namespace

int64_t ExpandedBytes(const ArraySpan& array, int64_t begin, int64_t end) {
  if (begin < 0 || end <= begin || end > array.length) return 0;
  const arrow::DataType& type =
      array.type->id() == Id::EXTENSION
          ? *static_cast<const arrow::ExtensionType&>(*array.type).storage_type()
          : *array.type;
  // Every value costs its levels, or an offset.
  int64_t bytes = end - begin;
  const auto add_each = [&](auto row_bytes) {
    for (int64_t row = begin; row < end; ++row) bytes += array.IsValid(row) ? row_bytes(row) : 0;
    return bytes;
  };
  const int width = arrow::offset_bit_width(type.id()) / 8;
  const auto offset = [&](int64_t row) { return Integer(array, 1, width, row); };
  switch (type.id()) {
    case Id::STRING:
    case Id::BINARY:
    case Id::LARGE_STRING:
    case Id::LARGE_BINARY:
      return bytes + offset(end) - offset(begin);
    case Id::STRING_VIEW:
    case Id::BINARY_VIEW:
      return add_each([&](int64_t row) {
        return array.GetValues<arrow::BinaryViewType::c_type>(1)[row].size();
      });
    case Id::LIST:
    case Id::LARGE_LIST:
    case Id::MAP:
      return bytes + ExpandedBytes(array.child_data[0], offset(begin), offset(end));
    case Id::LIST_VIEW:
    case Id::LARGE_LIST_VIEW:
      return add_each([&](int64_t row) {
        return ExpandedBytes(array.child_data[0], offset(row),
                             offset(row) + Integer(array, 2, width, row));
      });
    case Id::FIXED_SIZE_LIST: {
      const int64_t size = static_cast<const arrow::FixedSizeListType&>(type).list_size();
      return bytes + ExpandedBytes(array.child_data[0], (array.offset + begin) * size,
                                   (array.offset + end) * size);
    }
    case Id::STRUCT:
      for (const ArraySpan& member : array.child_data)
        bytes += ExpandedBytes(member, array.offset + begin, array.offset + end);
      return bytes;
    case Id::DICTIONARY:
      return add_each([&](int64_t row) {
        const int64_t code = Integer(array, 1, type.byte_width(), row);
        return ExpandedBytes(array.dictionary(), code, code + 1);
      });
    default:
      return bytes * (1 + std::max(type.byte_width(), 0));
  }
}

}  // namespace lakecurve::internal
