#include "column/arrow_export.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "column/arrow_format.h"
#include "column/block.h"
#include "lakecurve/column/name.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kShortDecimalBytes = 16;  // Narrower ones are new to Arrow, and few read them.

// The children of a schema or an array. A consumer may move some out, leaving them released.
template <typename Node>
struct Children {
  explicit Children(size_t count) : nodes(count) {
    for (Node& node : nodes) pointers.push_back(&node);
  }
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    for (Node& node : nodes) {
      if (node.release != nullptr) node.release(&node);
    }
  }

  std::vector<Node> nodes;
  std::vector<Node*> pointers;
  const void* buffers[1] = {};  // An array's validity: no row of a record batch is null.
};

struct ColumnTexts {
  std::string format;
  std::string name;
  std::string metadata;
};

struct ColumnBuffers {
  Column column;
  std::vector<uint8_t> validity;
  std::vector<uint8_t> values;  // Where the column's own are not laid out as Arrow's.
  const void* pointers[3] = {};
};

// Makes `node` the owner of what it points into.
template <typename Node, typename Owned>
Node Owning(Node node, std::unique_ptr<Owned>& owned) {
  node.private_data = owned.release();
  node.release = [](Node* self) {
    delete static_cast<Owned*>(self->private_data);
    self->release = nullptr;
  };
  return node;
}

// A bit for each byte, set if whether the byte is zero equals `if_zero`.
std::vector<uint8_t> PackBits(const void* bytes, size_t count, bool if_zero) {
  std::vector<uint8_t> bits((count + 7) / 8);
  for (size_t i = 0; i < count; ++i) {
    bits[i / 8] |= ((static_cast<const uint8_t*>(bytes)[i] == 0) == if_zero ? 1 : 0) << i % 8;
  }
  return bits;
}

std::vector<uint8_t> WidenDecimals(const void* values, size_t count, size_t width) {
  std::vector<uint8_t> wide(count * kShortDecimalBytes);
  for (size_t i = 0; i < count; ++i) {
    ResizeInteger({static_cast<const char*>(values) + i * width, width}, kShortDecimalBytes,
                  &wide[i * kShortDecimalBytes]);
  }
  return wide;
}

ArrowSchema ExportField(const std::string& name, Type type) {
  const absl::StatusOr<std::vector<std::string>> path = SplitColumnName(name);
  auto texts = std::make_unique<ColumnTexts>(
      ColumnTexts{ArrowFormatOf(type), path.ok() && path->size() == 1 ? path->front() : name,
                  ArrowMetadataOf(type)});
  return Owning(ArrowSchema{.format = texts->format.c_str(),
                            .name = texts->name.c_str(),
                            .metadata = texts->metadata.empty() ? nullptr : texts->metadata.data(),
                            .flags = ARROW_FLAG_NULLABLE},
                texts);
}

// A Column's values are dense, its strings have 64-bit offsets, and its nulls are bytes.
ArrowArray ExportColumn(Column column) {
  auto owned = std::make_unique<ColumnBuffers>(ColumnBuffers{std::move(column)});
  const Type type = owned->column.type();
  const ColumnStorage storage = ColumnAccess::storage(owned->column.view());
  ArrowArray array{.length = static_cast<int64_t>(storage.size), .buffers = owned->pointers};
  if (type.id() == Type::kNull) {
    array.null_count = array.length;
    return Owning(array, owned);
  }
  if (const uint8_t* is_null = storage.null_bytes) {
    owned->validity = PackBits(is_null, storage.size, /*if_zero=*/true);
    owned->pointers[0] = owned->validity.data();
    array.null_count = array.length - std::count(is_null, is_null + storage.size, 0);
  }
  if (type.id() == Type::kBool) {
    owned->values = PackBits(storage.values, storage.size, /*if_zero=*/false);
  } else if (type.id() == Type::kDecimal && std::cmp_less(type.byte_width(), kShortDecimalBytes)) {
    owned->values = WidenDecimals(storage.values, storage.size, type.byte_width());
  }
  owned->pointers[1] = owned->values.empty() ? storage.values : owned->values.data();
  owned->pointers[2] = storage.bytes;
  array.n_buffers = type.is_variable_width() ? 3 : 2;
  return Owning(array, owned);
}

}  // namespace

void ExportArrow(std::span<const std::string> names, std::vector<Column> columns,
                 ArrowSchema& schema, ArrowArray& array) {
  auto fields = std::make_unique<Children<ArrowSchema>>(columns.size());
  auto arrays = std::make_unique<Children<ArrowArray>>(columns.size());
  for (size_t c = 0; c < columns.size(); ++c) {
    fields->nodes[c] = ExportField(names[c], columns[c].type());
    arrays->nodes[c] = ExportColumn(std::move(columns[c]));
  }
  schema = Owning(ArrowSchema{.format = "+s",
                              .name = "",
                              .n_children = std::ssize(columns),
                              .children = fields->pointers.data()},
                  fields);
  array = Owning(ArrowArray{.length = arrays->nodes.front().length,
                            .n_buffers = 1,
                            .n_children = std::ssize(columns),
                            .buffers = arrays->buffers,
                            .children = arrays->pointers.data()},
                 arrays);
}

}  // namespace lakecurve::internal
