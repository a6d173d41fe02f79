#include "parquet/input/column_rules.h"

#include <algorithm>
#include <locale>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <utf8.h>
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "arrow/type.h"
#include "arrow/type_traits.h"
#include "base/status.h"
#include "parquet/arrow/schema.h"
#include "parquet/footer/arrow_schema.h"
#include "parquet/footer/calendar.h"
#include "parquet/leaf/leaf_type.h"
#include "parquet/properties.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

// Arrow's view of a schema hides the older ways of spelling a list. A map is a list of structs.
using Node = pq::arrow::SchemaField;

int FieldId(const Node& node) {
  int id = 0;
  return absl::SimpleAtoi(MetadataOf(*node.field, "PARQUET:field_id"), &id) ? id : -1;
}

std::string Folded(const std::string& name) {
  if (std::ranges::all_of(name, absl::ascii_isascii)) return absl::AsciiStrToLower(name);
  static const auto* const unicode = new std::locale("C.UTF-8");
  std::u32string codes = utf8::utf8to32(name);
  for (char32_t& code : codes) code = std::tolower(static_cast<wchar_t>(code), *unicode);
  return utf8::utf32to8(codes);
}

bool IsStruct(const Node& node) { return node.field->type()->id() == arrow::Type::STRUCT; }
bool IsMap(const Node& node) { return node.field->type()->id() == arrow::Type::MAP; }

// A variant with part of its value in typed columns.
bool IsShredded(const Node& variant) {
  return std::ranges::any_of(
      variant.children, [](const Node& member) { return member.field->name() == "typed_value"; });
}

const char* ShapeOf(const Node& node) {
  return node.is_leaf()   ? "a plain value"
         : IsStruct(node) ? "a struct"
         : IsMap(node)    ? "a map"
                          : "a list";
}

void AddLeaves(const Node& node, std::vector<int>& leaves) {
  if (node.is_leaf()) leaves.push_back(node.column_index);
  for (const Node& child : node.children) AddLeaves(child, leaves);
}

std::vector<int> LeavesBelow(const Node& node) {
  std::vector<int> leaves;
  AddLeaves(node, leaves);
  return leaves;
}

// The way down to a node, in the file and in the table.
struct Path {
  // For each of the file's definition levels at which a null or an empty list lies above the node,
  // the table's, or kRefused where the table allows none.
  std::vector<int> levels;
  int level = 0;  // The table's, where the node is reached.
  int repetition = 0;
  const Node* parent = nullptr;  // In the file.
};

class Matcher {
 public:
  Matcher(const TableFacts& table, const FileKind& kind)
      : table_(table), kind_(kind), rules_(table.schema.leaf_count()) {}

  void MatchMembers(std::span<const Node> wanted, std::span<const Node> stored, const Path& path) {
    for (size_t i = 0; i < wanted.size(); ++i) {
      const absl::StatusOr<const Node*> found = Find(wanted, i, stored);
      found.ok() ? Match(wanted[i], *found, path) : Refuse(wanted[i], found.status());
    }
  }

  ColumnRules Finish() && { return std::move(rules_); }

 private:
  const std::string& StoredName(const Node& wanted) const {
    const auto names = table_.stored_names.find(FieldId(wanted));
    const bool is_mapped = names != table_.stored_names.end() && !names->second.empty();
    return is_mapped ? names->second.front() : wanted.field->name();
  }

  bool IsVariant(const Node& wanted) const {
    if (wanted.children.empty() || !wanted.children[0].is_leaf()) return false;
    const pq::ColumnDescriptor& member = table_.schema.leaf(wanted.children[0].column_index);
    return IsStruct(wanted) && member.schema_node()->parent()->logical_type()->is_variant();
  }

  // Null if the file lacks it.
  absl::StatusOr<const Node*> Find(std::span<const Node> wanted, size_t position,
                                   std::span<const Node> stored) const {
    const auto first = [&](auto matches) -> const Node* {
      if (position < stored.size() && matches(stored[position])) return &stored[position];
      const auto found = std::ranges::find_if(stored, matches);
      return found == stored.end() ? nullptr : &*found;
    };
    const int id = FieldId(wanted[position]);
    if (id < 0 || table_.ignores_stored_ids) {
      const std::string& name = StoredName(wanted[position]);
      const Node* exact = first([&](const Node& node) { return node.field->name() == name; });
      return exact != nullptr ? exact : first([&](const Node& node) {
        const std::string& other = node.field->name();
        return Folded(other) == Folded(name) && std::ranges::none_of(wanted, [&](const Node& each) {
                 return StoredName(each) == other;
               });
      });
    }
    if (const Node* same = first([&](const Node& node) { return FieldId(node) == id; }))
      return same;
    if (table_.stored_names.empty() && first([](const Node& node) { return FieldId(node) < 0; })) {
      return Invalid(
          "it has columns without field ids, and the table has no schema.name-mapping.default");
    }
    const auto names = table_.stored_names.find(id);
    if (names == table_.stored_names.end()) return nullptr;
    return first([&](const Node& node) {
      return FieldId(node) < 0 && std::ranges::count(names->second, node.field->name()) > 0;
    });
  }

  void Match(const Node& wanted, const Node* stored, Path path) {
    // Writers give this type to a column in which they met only nulls.
    if (stored == nullptr || stored->field->type()->id() == arrow::Type::NA) {
      return Fill(wanted, path);
    }
    if (std::string_view(ShapeOf(wanted)) != ShapeOf(*stored)) {
      return Refuse(wanted, Invalid("column ", wanted.field->name(), " must be ", ShapeOf(wanted),
                                    ", but is ", ShapeOf(*stored)));
    }
    if (IsVariant(wanted) && IsShredded(*stored)) {
      return Refuse(
          wanted, absl::UnimplementedError(Cat("column ", wanted.field->name(),
                                               " is a shredded variant, which is not supported")));
    }
    if (stored->field->nullable()) path.levels.push_back(NullLevel(wanted, path));
    path.level += wanted.field->nullable();
    path.parent = stored;
    if (wanted.is_leaf()) {
      rules_[wanted.column_index] = Stored(wanted.column_index, stored->column_index, path);
    } else if (IsStruct(wanted)) {
      MatchMembers(wanted.children, stored->children, path);
    } else {
      path.levels.push_back(path.level++);  // An empty list.
      ++path.repetition;
      const Node& item = wanted.children[0];
      if (!IsMap(wanted)) return Match(item, &stored->children[0], path);
      for (size_t i = 0; i < item.children.size(); ++i) {
        Match(item.children[i], &stored->children[0].children.at(i), path);
      }
    }
  }

  static int NullLevel(const Node& wanted, const Path& path) {
    return wanted.field->nullable() ? path.level : Reshape::kRefused;
  }

  absl::StatusOr<ColumnRule> Stored(int leaf, int source, Path path) const {
    const pq::ColumnDescriptor& from = *kind_.schema->Column(source);
    const pq::ColumnDescriptor& to = table_.schema.leaf(leaf);
    if (std::ssize(path.levels) != from.max_definition_level()) {
      return Invalid("column ", LeafName(to), " is nested in a way that is not supported");
    }
    path.levels.push_back(path.level);
    LAKECURVE_ASSIGN_OR_RETURN(Conversion conversion,
                               Conversion::Make(from, to, FirstSharedDay(kind_, from)));
    return ColumnRule{.source = source,
                      .is_stored = true,
                      .reshape = {std::move(path.levels), path.repetition, std::move(conversion)}};
  }

  void Fill(const Node& wanted, Path path) {
    const int source = path.parent != nullptr ? LeavesBelow(*path.parent).front() : -1;
    const int null_level = NullLevel(wanted, path);
    // Every level from the parent's on says only that the parent is there.
    path.levels.resize(source < 0 ? 1 : kind_.schema->Column(source)->max_definition_level() + 1,
                       Reshape::kMissing);
    for (const int leaf : LeavesBelow(wanted)) {
      rules_[leaf] = ColumnRule{
          .source = source,
          .constant_id = wanted.is_leaf() ? FieldId(wanted) : -1,
          .reshape = {
              .levels = path.levels, .repetition = path.repetition, .missing_level = null_level}};
    }
  }

  void Refuse(const Node& wanted, const absl::Status& error) {
    for (const int leaf : LeavesBelow(wanted)) rules_[leaf] = error;
  }

  const TableFacts& table_;
  const FileKind& kind_;
  ColumnRules rules_;
};

absl::StatusOr<std::vector<Node>> NodesOf(const pq::SchemaDescriptor& schema) {
  pq::arrow::SchemaManifest manifest;
  pq::ArrowReaderProperties properties;
  properties.set_arrow_extensions_enabled(false);  // A variant is then a struct.
  LAKECURVE_RETURN_IF_ERROR(
      FromArrow(pq::arrow::SchemaManifest::Make(&schema, nullptr, properties, &manifest)));
  return std::move(manifest.schema_fields);
}

}  // namespace

absl::StatusOr<ColumnRules> RulesFor(const TableFacts& table, const FileKind& kind) {
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Node> wanted, NodesOf(table.schema.parquet()));
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Node> stored, NodesOf(*kind.schema));
  Matcher matcher(table, kind);
  matcher.MatchMembers(wanted, stored, {});
  return std::move(matcher).Finish();
}

const parquet::RowNumbering* InheritedBy(const pq::ColumnDescriptor& leaf,
                                         const parquet::InputFile& file) {
  const auto found = file.inherited.find(leaf.name());
  if (found == file.inherited.end()) return nullptr;
  return IsTopLevel(*leaf.schema_node()) && LeafType(leaf) == Type::kInt64 ? &found->second
                                                                           : nullptr;
}

}  // namespace lakecurve::internal
