// Import through the Arrow C Data Interface, and finding columns by name.

#include "lakecurve/column/arrow.h"

#include <deque>
#include <string>
#include <vector>

#include "column/arrow_export.h"
#include "gmock/gmock.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using test::FailsWith;
using test::Must;
using test::Texts;
using testing::ElementsAre;
using Names = std::vector<std::string>;

// A schema and its array, which borrow from the test's own variables.
class Node {
 public:
  Node(const char* name, const char* format, int64_t length, std::vector<const void*> buffers,
       const std::vector<Node*>& children = {})
      : buffers_(std::move(buffers)) {
    for (Node* child : children) {
      schemas_.push_back(&child->schema);
      arrays_.push_back(&child->array);
    }
    schema = {.format = format,
              .name = name,
              .n_children = std::ssize(children),
              .children = schemas_.data(),
              .release = [](ArrowSchema*) {}};
    array = {.length = length,
             .null_count = -1,
             .n_buffers = std::ssize(buffers_),
             .n_children = std::ssize(children),
             .buffers = buffers_.data(),
             .children = arrays_.data(),
             .release = [](ArrowArray*) {}};
  }

  ArrowSchema schema;
  ArrowArray array;

 private:
  std::vector<const void*> buffers_;
  std::vector<ArrowSchema*> schemas_;
  std::vector<ArrowArray*> arrays_;
};

Names Read(const Node& batch, const std::string& name) {
  return Texts(Must(ArrowBatch::Import(batch.schema, batch.array, Names{name})).columns()[0]);
}

constexpr int32_t kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7};

TEST(Arrow, MapsFormatsToTypes) {
  const std::pair<const char*, const char*> formats[] = {
      {"n", "null"},
      {"b", "bool"},
      {"S", "uint16"},
      {"e", "float16"},
      {"d:9,2,32", "decimal(9, 2)"},
      {"d:38,-1", "decimal(38, -1)"},
      {"d:76,0,256", "decimal(76, 0)"},
      {"tdm", "date64"},
      {"tts", "time[s]"},
      {"tDn", "duration[ns]"},
      {"tsm:", "timestamp[ms]"},
      {"tsu:Asia/Tokyo", "timestamp[us, UTC]"},
      {"vu", "string"},
      {"Z", "binary"},
      {"w:16", "fixed_binary(16)"},
  };
  for (const auto& [format, type] : formats) {
    Node column("c", format, 0, {});
    const Node batch("", "+s", 0, {nullptr}, {&column});
    EXPECT_EQ(Must(ArrowFields(batch.schema)).at(0).type.ToString(), type);
  }
  Node uuid("c", "w:16", 0, {nullptr, nullptr});
  uuid.schema.metadata = "\1\0\0\0\24\0\0\0ARROW:extension:name\12\0\0\0arrow.uuid";
  EXPECT_EQ(Must(ArrowBatch::ImportColumn(uuid.schema, uuid.array)).columns()[0].type(),
            Type::kUuid);
}

TEST(Arrow, AMemberIsNullWhereItsStructIs) {
  const int32_t members[] = {2, 99, 1};
  const uint8_t validity = 0b101;
  Node x("x", "i", 3, {nullptr, members});
  Node s("s", "+s", 3, {&validity}, {&x});
  Node dotted("s.x", "i", 3, {nullptr, kNumbers});
  const Node batch("", "+s", 3, {nullptr}, {&s, &dotted});
  EXPECT_THAT(Read(batch, "s.x"), ElementsAre("2", "NULL", "1"));
  EXPECT_THAT(Read(batch, "\"s.x\""), ElementsAre("0", "1", "2"));
}

TEST(Arrow, OffsetsAddUpThroughStructs) {
  const uint8_t struct_validity = 0b11110;
  const uint8_t member_validity = 0b1011'1111;
  const uint8_t batch_validity = 0b1101;
  Node x("x", "i", 5, {&member_validity, kNumbers});
  Node s("s", "+s", 4, {&struct_validity}, {&x});
  Node batch("", "+s", 3, {&batch_validity}, {&s});
  x.array.offset = 3;
  s.array.offset = 1;
  batch.array.offset = 1;
  EXPECT_THAT(Read(batch, "s.x"), ElementsAre("NULL", "NULL", "7"));
}

TEST(Arrow, ReadsDictionaries) {
  const int16_t codes[] = {1, 0, 1};
  Node entries("", "u", 2, {nullptr, kNumbers, "xba"});
  entries.array.offset = 1;
  Node column("c", "s", 3, {nullptr, codes});
  column.schema.dictionary = &entries.schema;
  column.array.dictionary = &entries.array;
  EXPECT_THAT(Read(Node("", "+s", 3, {nullptr}, {&column}), "c"), ElementsAre("a", "b", "a"));
}

TEST(Arrow, NamesWhatItCannotImport) {
  Node x("x", "i", 2, {nullptr, kNumbers});
  Node tags("tags", "+l", 3, {nullptr, kNumbers}, {&x});
  Node s("s", "+s", 3, {nullptr}, {&x});
  Node batch("", "+s", 3, {nullptr}, {&tags, &s});
  const auto import = [&](const char* name) {
    return ArrowBatch::Import(batch.schema, batch.array, Names{name});
  };
  EXPECT_TRUE(FailsWith(import("tags"), "column 'tags': unsupported type list"));
  EXPECT_TRUE(FailsWith(import("s"), "name one of its members"));
  EXPECT_TRUE(FailsWith(import("s.x"), "shorter than its parent"));
  EXPECT_TRUE(FailsWith(ArrowFields(x.schema), "expected a record batch"));
  batch.array.release = nullptr;
  EXPECT_TRUE(FailsWith(import("s.x"), "released"));
}

TEST(Arrow, LimitsNesting) {
  std::deque<Node> nodes;
  nodes.emplace_back("x", "i", 0, std::vector<const void*>{});
  for (int depth = 0; depth < 100; ++depth) {
    nodes.emplace_back("s", "+s", 0, std::vector<const void*>{}, std::vector{&nodes.back()});
  }
  EXPECT_TRUE(FailsWith(ArrowFields(nodes.back().schema), "nest more than 64"));
}

TEST(Arrow, ACacheFollowsColumnsThatMove) {
  Node x("x", "i", 1, {nullptr, &kNumbers[1]});
  Node y("y", "i", 1, {nullptr, &kNumbers[2]});
  Node upper("X", "i", 1, {nullptr, &kNumbers[3]});
  ArrowColumnCache cache;
  const auto read = [&](const std::vector<Node*>& members) {
    Node s("s", "+s", 1, {nullptr}, members);
    const Node batch("", "+s", 1, {nullptr}, {&y, &s});
    const auto rows = ArrowBatch::Import(batch.schema, batch.array, Names{"s.x"}, &cache);
    return rows.ok() ? Texts(rows->columns()[0])[0] : std::string(rows.status().message());
  };
  EXPECT_EQ(read({&x, &y}), "1");
  EXPECT_EQ(read({&y, &x}), "1");
  EXPECT_EQ(read({&x}), "1");
  EXPECT_EQ(read({&upper, &y}), "3");
  EXPECT_EQ(read({&upper, &x}), "1");
  EXPECT_THAT(read({&x, &x, &y}), testing::HasSubstr("ambiguous"));
  EXPECT_THAT(read({&y}), testing::HasSubstr("no column is called 's.x'"));
  EXPECT_THAT(read({}), testing::HasSubstr("no column is called 's.x'"));
}

// Were the other column looked at again, its new name would make the key's ambiguous.
TEST(Arrow, ACacheSparesTheOtherColumns) {
  Node x("x", "i", 1, {nullptr, kNumbers});
  Node other("other", "i", 1, {nullptr, kNumbers});
  const Node batch("", "+s", 1, {nullptr}, {&other, &x});
  ArrowColumnCache cache;
  ASSERT_OK(ArrowBatch::Import(batch.schema, batch.array, Names{"x"}, &cache).status());
  other.schema.name = "x";
  EXPECT_OK(ArrowBatch::Import(batch.schema, batch.array, Names{"x"}, &cache).status());
  EXPECT_TRUE(FailsWith(ArrowBatch::Import(batch.schema, batch.array, Names{"x"}), "ambiguous"));
}

TEST(Arrow, ImportsWhatItExports) {
  internal::Random random(1);
  const Names names = {"\"a,b\"", "s.x"};
  for (const Type type : test::EveryType()) {
    for (const size_t row_count : {0, 1, 70}) {
      SCOPED_TRACE(type.ToString());
      const Column column = test::Draw(type, row_count, random).column;
      ArrowSchema schema;
      ArrowArray array;
      internal::ExportArrow(names, {column, column}, schema, array);
      const ArrowBatch batch = Must(ArrowBatch::Import(schema, array, names));
      EXPECT_EQ(batch.columns()[0].type(), type);
      EXPECT_EQ(Texts(batch.columns()[0]), Texts(column.view()));

      // A child that is moved out outlives its parent.
      ArrowArray child = *array.children[1];
      array.children[1]->release = nullptr;
      array.release(&array);
      const ArrowBatch moved = Must(ArrowBatch::ImportColumn(*schema.children[1], child));
      EXPECT_EQ(Texts(moved.columns()[0]), Texts(column.view()));
      child.release(&child);
      schema.release(&schema);
      EXPECT_TRUE(!array.release && !child.release && !schema.release);
    }
  }
}

TEST(Names, SurviveUnchanged) {
  for (const char* part : {"id", "UserId", "a b", "s.x", "say \"hi\"", " lead", "a,b:2", ""}) {
    const Names path = {"s", part};
    EXPECT_EQ(Must(SplitColumnName(JoinColumnName(path))), path);
  }
  EXPECT_EQ(JoinColumnName(Names{"a b"}), "a b");
  EXPECT_TRUE(FailsWith(SplitColumnName("\"open"), "not closed"));
  EXPECT_TRUE(FailsWith(SplitColumnName("a..b"), "empty"));
}

TEST(Names, AcceptAnotherCaseOnlyWhenOneColumnFits) {
  const Names names = {"id", "ID", "UserId", "\"p.q\"", "time_hour"};
  EXPECT_EQ(Must(FindColumn(names, "ID")), 1);
  EXPECT_EQ(Must(FindColumn(names, "userid")), 2);
  EXPECT_EQ(Must(FindColumn(names, "p.q")), 3);
  EXPECT_TRUE(FailsWith(FindColumn(names, "Id"), "ambiguous"));
  EXPECT_TRUE(FailsWith(FindColumn(names, "timehour"), "did you mean 'time_hour'?"));
  EXPECT_TRUE(FailsWith(FindColumn(Names{"a", "a"}, "a"), "ambiguous"));
}

}  // namespace
}  // namespace lakecurve
