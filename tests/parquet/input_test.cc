#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/substitute.h"
#include "base/status.h"
#include "gmock/gmock.h"
#include "lakecurve/parquet/explain.h"
#include "lakecurve/parquet/inspect.h"
#include "lakecurve/parquet/rewrite.h"
#include "lakecurve/parquet/table.h"
#include "parquet/arrow_files.h"
#include "parquet/memory_store.h"

namespace lakecurve::internal {
namespace {

using arrow::field;
using arrow::FieldVector;
using parquet::Input;
using ::testing::HasSubstr;
using testing::MemoryStore;
using testing::TableOf;

std::shared_ptr<arrow::Field> WithId(int id, const std::shared_ptr<arrow::Field>& column) {
  return column->WithMetadata(
      arrow::key_value_metadata({"PARQUET:field_id"}, {std::to_string(id)}));
}

class TableInput : public ::testing::Test {
 protected:
  parquet::InputFile& Add(const std::string& bytes) {
    const std::string path = "f" + std::to_string(table_.files.size());
    store_->files[path] = bytes;
    return table_.files.emplace_back(parquet::InputFile{path, bytes.size()});
  }

  parquet::InputFile& Add(const FieldVector& fields, const std::string& rows) {
    return Add(testing::FileOf(*TableOf(fields, rows), /*row_group_rows=*/3));
  }

  Input Open(const FieldVector& fields) {
    table_.schema = arrow::schema(fields);
    return Input::Of(table_).value();
  }

  // Without a key, rows keep their order.
  absl::StatusOr<std::shared_ptr<arrow::Table>> Read(const FieldVector& fields) {
    const auto result = Rewrite(Open(fields), {store_, "out"},
                                {.cuts = {.file_count = 1}, .resources = {.threads = 2}});
    if (!result.ok()) return result.status();
    return testing::RowsOf(store_->files.at(result->files.at(0).path));
  }

  void ExpectRows(const FieldVector& fields, const std::string& rows) {
    const auto found = Read(fields);
    ASSERT_EQ(found.status(), absl::OkStatus());
    EXPECT_TRUE((*found)->Equals(*TableOf(fields, rows))) << (*found)->ToString();
  }

  const std::shared_ptr<MemoryStore> store_ = std::make_shared<MemoryStore>();
  parquet::TableDescription table_{.name = "t", .store = store_};
};

TEST_F(TableInput, WidensExactly) {
  using arrow::TimeUnit;
  const struct {
    std::shared_ptr<arrow::DataType> from, to;
    const char *given, *expected;  // Null where it is refused.
  } cases[] = {
      {arrow::int8(), arrow::int64(), "-128", "-128"},
      {arrow::uint32(), arrow::int64(), "4294967295", "4294967295"},
      {arrow::uint64(), arrow::int64(), "9223372036854775808", nullptr},
      {arrow::int32(), arrow::int8(), "128", nullptr},
      {arrow::int32(), arrow::float64(), "-2147483648", "-2147483648"},
      {arrow::int64(), arrow::float64(), "9007199254740993", nullptr},
      {arrow::float32(), arrow::float64(), "-0.375", "-0.375"},
      {arrow::float64(), arrow::float32(), "0.1", nullptr},
      {arrow::int64(), arrow::decimal128(30, 4), "-9223372036854775808",
       R"("-9223372036854775808.0000")"},
      {arrow::decimal128(5, 2), arrow::decimal128(9, 3), R"("-123.45")", R"("-123.450")"},
      {arrow::decimal128(20, 2), arrow::decimal128(38, 20), R"("-0.01")",
       R"("-0.01000000000000000000")"},
      {arrow::decimal128(5, 2), arrow::decimal128(5, 3), R"("100.00")", nullptr},
      {arrow::decimal128(5, 2), arrow::decimal128(5, 1), R"("1.25")", nullptr},
      {arrow::date32(), arrow::timestamp(TimeUnit::MICRO), "-2", "-172800000000"},
      {arrow::timestamp(TimeUnit::MILLI), arrow::timestamp(TimeUnit::MICRO, "UTC"), "-5", "-5000"},
      {arrow::timestamp(TimeUnit::MILLI), arrow::timestamp(TimeUnit::MICRO), "9223372036854776",
       nullptr},
      {arrow::timestamp(TimeUnit::NANO), arrow::timestamp(TimeUnit::MICRO), "-3000", "-3"},
      {arrow::timestamp(TimeUnit::NANO), arrow::timestamp(TimeUnit::MICRO), "1", nullptr},
      {arrow::fixed_size_binary(2), arrow::binary(), R"("ab")", R"("ab")"},
      {arrow::binary(), arrow::fixed_size_binary(2), R"("abc")", nullptr},
      {arrow::utf8(), arrow::int32(), R"("1")", nullptr},
      {arrow::int32(), arrow::utf8(), "null", "null"},
      {arrow::float64(), arrow::int64(), "-3", "-3"},
      {arrow::float64(), arrow::int64(), "0.5", nullptr},
      {arrow::float64(), arrow::int64(), "NaN", nullptr},
      {arrow::binary(), arrow::utf8(), R"("é")", R"("é")"},
      {arrow::null(), arrow::utf8(), "null", "null"}};
  for (const auto& [from, to, given, expected] : cases) {
    SCOPED_TRACE(from->ToString() + " to " + to->ToString());
    const auto fields = [](const auto& type) {
      return FieldVector{field("x", type), field("l", arrow::list(type))};
    };
    const auto rows = [](const std::string& value) {
      return absl::Substitute("[[null, []], [$0, [$0, null]], [null, null]]", value);
    };
    table_.files.clear();
    Add(fields(from), rows(given));
    if (expected == nullptr) {
      EXPECT_THAT(Read(fields(to)).status().ToString(),
                  ::testing::ContainsRegex("f0: column (x|l.*) must be"));
    } else if (from != arrow::null()) {
      ExpectRows(fields(to), rows(expected));
    } else {
      ExpectRows(fields(to), "[[null, []], [null, [null, null]], [null, null]]");
    }
  }
}

TEST_F(TableInput, AddsDropsAndReordersMembersAtAnyDepth) {
  const auto ints = arrow::list(arrow::int32());
  const auto old = arrow::struct_({field("gone", ints), field("A", arrow::int32(), false)});
  const auto now =
      arrow::struct_({field("b", arrow::utf8()), field("a", arrow::int64()), field("c", ints)});
  const auto fields = [](const auto& type) {
    return FieldVector{field("s", type), field("l", arrow::list(type)),
                       field("m", arrow::map(arrow::utf8(), type))};
  };
  Add(fields(old), R"([[[[1, 2], 3], [[[4, 5], 6], null, [null, 7]], [["k", [[], 8]], ["j", null]]],
                       [null, [], []], [[null, 9], null, null]])");
  FieldVector wanted = fields(now);
  wanted.push_back(field("new", arrow::list(now)));
  ExpectRows(
      wanted,
      R"([[[null, 3, null], [[null, 6, null], null, [null, 7, null]], [["k", [null, 8, null]], ["j", null]], null],
                         [null, [], [], null], [[null, 9, null], null, null, null]])");
}

TEST_F(TableInput, TellsNestedColumnsOfOneTypeApart) {
  const auto place = arrow::struct_({field("city", arrow::utf8())});
  const FieldVector fields = {field("home", place), field("work", place)};
  Add(fields, R"([[["a"], ["b"]]])");
  Add({fields[1], fields[0]}, R"([[["d"], ["c"]]])");
  Add({field("gone", place), fields[1]}, R"([[["e"], ["f"]]])");
  ExpectRows(fields, R"([[["a"], ["b"]], [["c"], ["d"]], [null, ["f"]]])");
}

TEST_F(TableInput, RefusesBytesThatAreNoText) {
  const auto bytes = arrow::MakeArrayFromScalar(arrow::BinaryScalar(std::string("\xff")), 1);
  const auto schema = arrow::schema({field("s", arrow::binary())});
  Add(testing::FileOf(*arrow::Table::Make(schema, {bytes.ValueOrDie()})));
  EXPECT_THAT(Read({field("s", arrow::utf8())}).status().ToString(), HasSubstr("s must be string"));
}

TEST_F(TableInput, MatchesNamesInAnyCase) {
  Add({field("aÉ", arrow::int32())}, "[[5]]");
  ExpectRows({field("Aé", arrow::int32())}, "[[5]]");
}

TEST_F(TableInput, MatchesByIdAndFillsConstants) {
  const auto& i64 = arrow::int64();
  const FieldVector wanted = {WithId(2, field("a", i64)), WithId(1, field("b", i64)),
                              WithId(3, field("c", i64, false))};
  const Column seven = Column::CopyOf(ColumnView::Of(std::vector<int64_t>{7}));
  Add({WithId(1, field("a", i64)), WithId(2, field("b", i64)), WithId(9, field("c", i64))},
      "[[1, 2, 3]]")
      .constants[3] = seven;
  ExpectRows(wanted, "[[2, 1, 7]]");

  Add({field("x", i64), field("y", i64)}, "[[4, 5]]");
  EXPECT_THAT(Read(wanted).status().ToString(), HasSubstr("f1: it has columns without field ids"));
  table_.stored_names = {{1, {"x"}}};
  EXPECT_THAT(Read(wanted).status().ToString(), HasSubstr("column c is required"));
  table_.stored_names[3] = {"z", "y"};
  ExpectRows(wanted, "[[2, 1, 7], [null, 4, 5]]");
}

TEST_F(TableInput, LeavesOutDeletedRowsWhateverTheyHold) {
  parquet::InputFile& file = Add(
      {field("x", arrow::int64()), field("l", arrow::list(arrow::utf8()))},
      R"([[null, ["a"]], [1, ["b", "c"]], [9999999999, []], [3, null], [4, []], [5, []], [6, null]])");
  std::vector<int64_t> deleted = {5, 0, 2, 3, 4, 2};
  file.deleted_rows = [&] { return deleted; };
  const FieldVector wanted = {field("x", arrow::int32(), false),
                              field("l", arrow::list(arrow::utf8()))};
  ExpectRows(wanted, R"([[1, ["b", "c"]], [6, null]])");
  EXPECT_EQ(ReadTable(Open(wanted), std::vector<std::string>{"x"}).value().total_rows, 2);

  deleted.push_back(7);
  EXPECT_THAT(Read(wanted).status().ToString(), HasSubstr("names row 7 of 7"));
  file.row_count = 8;
  EXPECT_THAT(Read(wanted).status().ToString(), HasSubstr("holds 7 rows, but the table says 8"));
}

TEST_F(TableInput, NumbersTheRowsThatStoreNoNumber) {
  const auto x = field("x", arrow::int32());
  const auto id = field("id", arrow::int64());
  parquet::InputFile& bare = Add({x}, "[[0], [1], [2], [3], [4]]");
  bare.inherited["id"] = {100, 1};
  bare.deleted_rows = [] { return std::vector<int64_t>{0, 3}; };
  Add({x, id}, "[[5, 7], [6, null], [7, 8], [8, null]]").inherited["id"] = {200, 1};
  Add({x, id}, "[[9, null], [10, null]]").inherited["id"] = {3, 0};
  Add({x}, "[[11]]");
  ExpectRows({x, id}, R"([[1, 101], [2, 102], [4, 104], [5, 7], [6, 201], [7, 8], [8, 203], [9, 3],
                          [10, 3], [11, null]])");
}

TEST_F(TableInput, WritesStoredNamesAndReadsByThemAlone) {
  const auto column = [](const char* name, int id) {
    return WithId(id, field(name, arrow::int32()));
  };
  // The ids in the file are another system's, and the display names have been swapped.
  Add({column("a", 2), column("b", 1)}, "[[1, 2]]");
  table_.stored_names = {{1, {"a"}}, {2, {"b"}}};
  table_.ignores_stored_ids = true;
  const FieldVector fields = {column("b", 1), column("a", 2)};
  ExpectRows(fields, "[[1, 2]]");

  const auto result =
      Rewrite(Open(fields), {store_, "named"}, {.stored_names = {{1, "p"}, {2, "q"}}});
  ASSERT_EQ(result.status(), absl::OkStatus());
  EXPECT_EQ(result->files.at(0).columns.at(0).field.name, "b");
  EXPECT_TRUE(testing::RowsOf(store_->files.at(result->files[0].path))
                  ->Equals(*TableOf({column("p", 1), column("q", 2)}, "[[1, 2]]")));
}

TEST_F(TableInput, FindsTheFilesThatHoldADroppedColumn) {
  const auto a = field("a", arrow::int32());
  const auto b = field("b", arrow::int32());
  const auto only_a = field("s", arrow::struct_({a}));
  Add({a, only_a}, "[[1, [2]]]");
  Add({a, b}, "[[1, 2]]");
  Add({a}, "[[1]]");
  Add({field("s", arrow::struct_({a, b}))}, "[[[1, 2]]]");
  EXPECT_THAT(Open({a, only_a}).FilesWithOtherColumns().value(), ::testing::ElementsAre(1, 3));
}

TEST_F(TableInput, AnEqualityDeleteTakesOlderRowsThatMatchInEveryColumn) {
  const auto key = WithId(1, field("key", arrow::utf8()));
  const auto dropped = WithId(2, field("dropped", arrow::int64()));
  const auto narrow = WithId(2, field("dropped", arrow::int32()));
  const auto n = WithId(3, field("n", arrow::int32()));
  const auto deletes = [&](const char* rows, int64_t sequence_number) {
    Add({dropped, key}, rows).sequence_number = sequence_number;
    parquet::InputFile file = std::move(table_.files.back());
    table_.files.pop_back();
    auto bytes = store_->files.extract(file.path);
    bytes.key() = file.path = Cat("deletes", sequence_number);
    store_->files.insert(std::move(bytes));
    return file;
  };
  Add({key, narrow, n}, R"([["a", 1, 0], ["a", 2, 1], [null, 1, 2], ["", 1, 3], ["b", null, 4]])")
      .sequence_number = 1;
  Add({key, dropped, n}, R"([["a", 1, 5], ["b", null, 6], ["b", 0, 7]])").sequence_number = 2;
  Add({key, n}, R"([["b", 8], ["c", 9]])").sequence_number = 1;
  Add({key, dropped, n}, R"([["a", 1, 10]])").sequence_number = 1;  // Of another partition.
  table_.equality_deletes = {
      {arrow::schema({key, dropped}),
       {deletes(R"([[1, "a"], [1, null]])", 2), deletes(R"([[null, "b"]])", 3)},
       {0, 1, 2}}};
  ExpectRows({n}, "[[1], [3], [5], [7], [9], [10]]");
}

TEST_F(TableInput, AnEqualityDeleteTakesMembersOfStructsUnlessTheyAreNull) {
  const auto s = WithId(1, field("s", arrow::struct_({WithId(2, field("y", arrow::int32()))})));
  Add({s}, "[[null], [[null]], [[1]], [[2]]]");
  const auto delete_rows = [&](const char* rows) {
    const std::string& bytes = store_->files["deletes"] = testing::FileOf(*TableOf({s}, rows), 3);
    const parquet::InputFile file = {
        .path = "deletes", .size_bytes = bytes.size(), .sequence_number = 1};
    table_.equality_deletes = {{arrow::schema({s}), {file}, {0}}};
  };
  delete_rows("[[[1]]]");
  ExpectRows({s}, "[[null], [[null]], [[2]]]");
  delete_rows("[[[1]], [[null]]]");
  EXPECT_THAT(Read({s}).status().ToString(), HasSubstr("a null in s.y"));
}

TEST_F(TableInput, RefusesOnlyTheOldDatesOfTheJulianCalendar) {
  const FieldVector fields = {field("d", arrow::date32())};
  const auto julian = arrow::key_value_metadata({"org.apache.spark.version"}, {"2.4.8"});
  const auto with_keys = ::parquet::ArrowWriterProperties::Builder().store_schema()->build();
  Add(testing::FileOf(*TableOf(fields, "[[0], [-141428]]")->ReplaceSchemaMetadata(julian), 9,
                      with_keys));
  EXPECT_TRUE(absl::IsUnimplemented(Read(fields).status()));
  table_.files[0].deleted_rows = [] { return std::vector<int64_t>{1}; };
  EXPECT_EQ(Read(fields).value()->schema()->metadata()->Get("org.apache.spark.version").ValueOr(""),
            "3.1.0");
}

TEST_F(TableInput, ExplainOpensOnlyWhatTheLogKeeps) {
  const FieldVector fields = {field("x", arrow::int64())};
  Add(fields, "[[1], [2], [3], [4]]").row_count = 4;
  Add(fields, "[[5], [6], [7], [8]]").row_count = 4;
  table_.add_statistics = [](const Field& column, Statistics& files) {
    const std::vector<int64_t> min = {1, 5};
    const std::vector<int64_t> max = {4, 8};
    return files.AddColumn(column, {ColumnView::Of(min), ColumnView::Of(max)});
  };
  const parquet::Explanation found =
      Explain(Open(fields), Predicate::Parse("x = 8").value()).value();
  ASSERT_EQ(found.files.size(), 1);
  EXPECT_EQ(found.files[0].file, 1);
  EXPECT_THAT(found.files[0].row_groups, ::testing::ElementsAre(1));
  EXPECT_EQ(found.removed_by_files.files, 1);
  EXPECT_EQ(store_->requests["read"], 1);

  table_.files[0].row_count.reset();
  EXPECT_EQ(Inspect(Open(fields)).value().row_count, 8);
}

class Requests : public ::testing::Test {
 protected:
  // Gives the one file that is written.
  std::string Rewrite(uint64_t memory_bytes) {
    const std::string path = "in";
    parquet::RewriteOptions options{.cuts = {.file_count = 1},
                                    .resources = {.memory_bytes = memory_bytes, .threads = 2}};
    options.spec.columns = {{"c0"}};
    store_->requests.clear();
    store_->bytes_read = 0;
    const auto result =
        parquet::Rewrite(Input::Find({&path, 1}, store_).value(), {store_, "out"}, options);
    return store_->files.at(result.value().files.at(0).path);
  }

  const std::shared_ptr<MemoryStore> store_ = std::make_shared<MemoryStore>();
};

TEST_F(Requests, SmallFilesAreReadOnce) {
  for (int i = 0; i < 20; ++i) {
    store_->files["in/" + std::to_string(i)] =
        testing::FileOf(*testing::NoiseTable(30, 400, i), 100);
  }
  Rewrite(1 << 30);
  EXPECT_THAT(store_->requests, ::testing::ElementsAre(std::pair("list", 1), std::pair("put", 1),
                                                       std::pair("read", 20)));
}

TEST_F(Requests, AFileLargerThanTheCacheIsReadInBlocksToTheSameResult) {
  const std::string& file = store_->files["in/f"] =
      testing::FileOf(*testing::NoiseTable(12, 50'000));
  const std::string whole = Rewrite(1 << 30);
  EXPECT_TRUE(Rewrite(32 << 20) == whole);
  EXPECT_LT(store_->requests["read"], 100);
  EXPECT_LT(store_->bytes_read, 2 * file.size());
}

}  // namespace

}  // namespace lakecurve::internal
