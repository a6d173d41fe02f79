// Uses the C interface from C, on a 32 x 32 grid in Arrow structs that are filled in by hand.

#include "lakecurve/c.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kSide = 32, kRows = kSide * kSide, kFiles = 16 };

static lakecurve_error error;

static void Check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s is false; the last error was: %s\n", line, condition, error.message);
  exit(1);
}

#define CHECK(condition) Check((condition), #condition, __LINE__)
#define CHECK_OK(call) CHECK((call) == LAKECURVE_OK)
#define CHECK_FAILS(call, code, text) CHECK((call) == (code) && strstr(error.message, text) != NULL)

static void KeepSchema(struct ArrowSchema* schema) { schema->release = NULL; }
static void KeepArray(struct ArrowArray* array) { array->release = NULL; }

typedef struct {
  const void* buffers[2];
  struct ArrowSchema schema;
  struct ArrowArray array;
} Column;

static void SetLongs(Column* column, const char* name, const int64_t* values, int64_t length) {
  *column = (Column){
      .buffers = {NULL, values},
      .schema = {.format = "l", .name = name, .release = KeepSchema},
      .array = {
          .length = length, .n_buffers = 2, .buffers = column->buffers, .release = KeepArray}};
}

static int64_t xs[kRows];
static int64_t ys[kRows];
static Column x;
static Column y;
static const void* no_validity[1];
static struct ArrowSchema* fields[] = {&x.schema, &y.schema};
static struct ArrowArray* columns[] = {&x.array, &y.array};
static const struct ArrowSchema schema = {
    .format = "+s", .n_children = 2, .children = fields, .release = KeepSchema};
static const struct ArrowArray table = {.length = kRows,
                                        .n_buffers = 1,
                                        .n_children = 2,
                                        .buffers = no_validity,
                                        .children = columns,
                                        .release = KeepArray};
static const lakecurve_key_options by_x_and_y = {.struct_size = sizeof by_x_and_y, .by = "x, y"};
static const lakecurve_key_options raw_grid = {
    .struct_size = sizeof raw_grid, .by = "x, y", .scale = "raw", .bits = 5};
static lakecurve_scratch* scratch;

static struct ArrowArray Slice(int64_t offset, int64_t length) {
  struct ArrowArray slice = table;
  slice.offset = offset;
  slice.length = length;
  return slice;
}

static lakecurve_key* Fit(const lakecurve_key_options* options) {
  lakecurve_key* key;
  CHECK_OK(lakecurve_key_fit(options, &schema, &table, &key, &error));
  return key;
}

static void ComputesAHilbertCurve(void) {
  lakecurve_key* key = Fit(&raw_grid);
  CHECK(lakecurve_key_bits(key) == 10 && lakecurve_key_bytes(key) == 2);
  uint64_t keys[kRows];
  uint8_t bytes[kRows][2];
  CHECK_OK(lakecurve_key_compute(key, &schema, &table, scratch, keys, kRows, &error));
  CHECK_OK(lakecurve_key_compute_bytes(key, &schema, &table, scratch, (uint8_t*)bytes, sizeof bytes,
                                       &error));
  int row_at[kRows] = {0};
  for (int row = 0; row < kRows; ++row) {
    CHECK(keys[row] < kRows && keys[row] == bytes[row][0] * 256U + bytes[row][1]);
    row_at[keys[row]] = row;
  }
  for (int i = 1; i < kRows; ++i) {
    CHECK(llabs(xs[row_at[i]] - xs[row_at[i - 1]]) + llabs(ys[row_at[i]] - ys[row_at[i - 1]]) == 1);
  }
  lakecurve_key_free(key);
}

static void PassesOnTheOptionsOfOtherOrders(void) {
  const double extent[] = {-2, -2, -1, -1};
  const struct {
    lakecurve_key_options options;
    size_t key_bytes;
    uint64_t key_of_one_and_zero;
  } cases[] = {{{.order = "iceberg-zorder", .max_key_bytes = 3}, 3, 0xc00000},
               {{.order = "delta-zorder", .ranges = 2}, 8, 0},
               {{.order = "delta-zorder"}, 8, 2},
               {{.order = "geo-hilbert", .extent = extent}, 4, 0xaaaaaaaa}};
  const struct ArrowArray one_and_zero = Slice(1, 1);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    lakecurve_key_options options = cases[i].options;
    options.struct_size = sizeof options;
    options.by = "x, y";
    lakecurve_key* key = Fit(&options);
    uint64_t value;
    CHECK_OK(lakecurve_key_compute(key, &schema, &one_and_zero, scratch, &value, 1, &error));
    CHECK(lakecurve_key_bytes(key) == cases[i].key_bytes && value == cases[i].key_of_one_and_zero);
    lakecurve_key_free(key);
  }
}

static void StoresAKey(void) {
  lakecurve_key* key = Fit(&by_x_and_y);
  size_t size;
  CHECK_OK(lakecurve_key_serialize(key, NULL, 0, &size, &error));
  char* bytes = malloc(size);
  CHECK_FAILS(lakecurve_key_serialize(key, bytes, size - 1, &size, &error), LAKECURVE_INVALID_INPUT,
              "are needed");
  CHECK_OK(lakecurve_key_serialize(key, bytes, size, &size, &error));

  lakecurve_key* parsed;
  CHECK_OK(lakecurve_key_parse(bytes, size, &parsed, &error));
  CHECK(lakecurve_key_fingerprint(parsed) == lakecurve_key_fingerprint(key));
  lakecurve_key_free(parsed);
  bytes[size / 2] ^= 1;
  CHECK_FAILS(lakecurve_key_parse(bytes, size, &parsed, &error), LAKECURVE_INVALID_INPUT,
              "damaged");
  CHECK(parsed == NULL);
  free(bytes);
  lakecurve_key_free(key);
}

static void WorkersFitTheKeyOfTheWholeTable(void) {
  lakecurve_sample* merged;
  CHECK_OK(lakecurve_sample_new(0, 7, &merged, &error));
  for (int first = 0; first < kRows; first += kRows / 4) {
    const struct ArrowArray part = Slice(first, kRows / 4);
    lakecurve_sample* sample;
    CHECK_OK(lakecurve_sample_new(0, 7, &sample, &error));
    CHECK_OK(lakecurve_sample_add(sample, &by_x_and_y, &schema, &part, first, &error));
    static char bytes[64 * kRows];
    size_t size;
    CHECK_OK(lakecurve_sample_serialize(sample, bytes, sizeof bytes, &size, &error));
    lakecurve_sample_free(sample);
    CHECK_OK(lakecurve_sample_parse(bytes, size, &sample, &error));
    CHECK_OK(lakecurve_sample_merge(merged, sample, &error));
    lakecurve_sample_free(sample);
  }
  lakecurve_key* whole = Fit(&by_x_and_y);
  lakecurve_key* key;
  CHECK_OK(lakecurve_key_fit_sample(&by_x_and_y, &schema, merged, &key, &error));
  CHECK(lakecurve_key_fingerprint(key) == lakecurve_key_fingerprint(whole));
  lakecurve_key_free(key);
  lakecurve_key_free(whole);
  lakecurve_sample_free(merged);
}

static void AddBounds(const lakecurve_layout* layout, const char* name, const int64_t* values,
                      lakecurve_statistics* statistics) {
  size_t count;
  const uint32_t* rows = lakecurve_layout_permutation(layout, &count);
  const uint64_t* ends = lakecurve_layout_file_ends(layout, &count);
  int64_t least[kFiles];
  int64_t greatest[kFiles];
  for (size_t file = 0, i = 0; file < kFiles; ++file) {
    least[file] = greatest[file] = values[rows[i]];
    for (; i < ends[file]; ++i) {
      if (values[rows[i]] < least[file]) least[file] = values[rows[i]];
      if (values[rows[i]] > greatest[file]) greatest[file] = values[rows[i]];
    }
  }
  Column min;
  Column max;
  SetLongs(&min, name, least, kFiles);
  SetLongs(&max, name, greatest, kFiles);
  const int64_t no_nulls[kFiles] = {0};
  CHECK_OK(lakecurve_statistics_add_column(statistics, name, &min.schema, &min.array, &max.array,
                                           no_nulls, NULL, &error));
}

// Returns -1 if the filter comes with a warning.
static int FilesKept(const char* sql, const lakecurve_statistics* statistics) {
  lakecurve_filter* filter;
  CHECK_OK(lakecurve_filter_parse(sql, &schema, &filter, &error));
  uint8_t keep[kFiles];
  CHECK_OK(lakecurve_filter_may_match(filter, statistics, keep, kFiles, &error));
  int kept = 0;
  for (int file = 0; file < kFiles; ++file) kept += keep[file];
  if (lakecurve_filter_warning(filter, 0) != NULL) kept = -1;
  lakecurve_filter_free(filter);
  return kept;
}

static void SortsIntoFilesThatPrune(void) {
  lakecurve_key* key = Fit(&raw_grid);
  const double equal_sizes = 0;
  const lakecurve_layout_options options = {.struct_size = sizeof options,
                                            .file_count = kFiles,
                                            .row_groups_per_file = 2,
                                            .size_tolerance = &equal_sizes};
  lakecurve_layout* layout;
  CHECK_OK(lakecurve_sort(key, &schema, &table, &options, &layout, &error));
  size_t count;
  CHECK(lakecurve_layout_permutation(layout, &count)[0] == 0 && count == kRows);
  CHECK(lakecurve_layout_file_ends(layout, &count)[0] == 64 && count == kFiles);
  CHECK(lakecurve_layout_row_group_ends(layout, &count)[0] == 32 && count / 2 == kFiles);

  lakecurve_statistics* statistics;
  CHECK_OK(lakecurve_statistics_new(NULL, kFiles, &statistics, &error));
  AddBounds(layout, "x", xs, statistics);
  AddBounds(layout, "y", ys, statistics);
  CHECK(FilesKept("x = 3", statistics) == 4);  // The files are 8 x 8 squares.
  CHECK(FilesKept("y BETWEEN 7 AND 8", statistics) == 8);
  CHECK(FilesKept("SELECT * FROM t WHERE x < 8 AND y > 30", statistics) == 1);
  CHECK(FilesKept("x IS NULL", statistics) == 0);
  CHECK(FilesKept("unknown_function(x) = 3", statistics) == -1);
  lakecurve_statistics_free(statistics);
  lakecurve_layout_free(layout);
  lakecurve_key_free(key);
}

static void EncodesAndDecodesCurves(void) {
  lakecurve_key* key = Fit(&raw_grid);
  static uint64_t expected[kRows];
  CHECK_OK(lakecurve_key_compute(key, &schema, &table, scratch, expected, kRows, &error));
  lakecurve_key_free(key);

  lakecurve_curve_options curve = {
      .struct_size = sizeof curve, .bits = 5, .column_count = 2, .coordinate_bytes = 8};
  const void* const wide[] = {xs, ys};
  static uint64_t keys[kRows];
  CHECK_OK(lakecurve_curve_encode(&curve, wide, keys, kRows, &error));
  CHECK(memcmp(keys, expected, sizeof keys) == 0);
  static uint32_t decoded[2][kRows];
  void* const narrow[] = {decoded[0], decoded[1]};
  curve.coordinate_bytes = 4;
  CHECK_OK(lakecurve_curve_decode(&curve, keys, kRows, narrow, &error));
  for (int row = 0; row < kRows; ++row)
    CHECK(decoded[0][row] == xs[row] && decoded[1][row] == ys[row]);

  curve = (lakecurve_curve_options){sizeof curve, LAKECURVE_CURVE_Z_ORDER, 36, 2, 8};
  uint8_t bytes[4][9];
  CHECK_OK(lakecurve_curve_encode_bytes(&curve, wide, (uint8_t*)bytes, sizeof bytes, &error));
  CHECK(memcmp(bytes[3], "\0\0\0\0\0\0\0\0\x0a", 9) == 0);  // x is 3, and y is 0.
  uint64_t point[] = {9, 9};
  void* const point_columns[] = {&point[0], &point[1]};
  CHECK_OK(lakecurve_curve_decode_bytes(&curve, bytes[3], 9, point_columns, &error));
  CHECK(point[0] == 3 && point[1] == 0);

  const struct {
    lakecurve_curve_options options;
    const char* text;
  } faults[] = {{{sizeof curve, 2, 5, 2, 8}, "options.curve"},
                {{sizeof curve, 0, 5, 17, 8}, "column_count"},
                {{sizeof curve, 0, 5, 2, 0}, "coordinate_bytes"},
                {{sizeof curve, 0, 4, 2, 8}, "4 bits"}};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; ++i) {
    CHECK_FAILS(lakecurve_curve_encode(&faults[i].options, wide, keys, kRows, &error),
                LAKECURVE_INVALID_INPUT, faults[i].text);
  }
}

static void EncodesAndDecodesRows(void) {
  enum { kRowBytes = 18 };
  lakecurve_sort_field by[] = {{sizeof *by, "Y", .descending = 1}, {sizeof *by, "x"}};
  lakecurve_row_encoder* encoder;
  CHECK_OK(lakecurve_row_encoder_new(by, 2, &schema, &encoder, &error));
  static size_t offsets[kRows + 1];
  static char bytes[kRows][kRowBytes];
  CHECK_OK(
      lakecurve_row_encoder_measure(encoder, &schema, &table, scratch, offsets, kRows + 1, &error));
  CHECK(offsets[kRows] == sizeof bytes);
  CHECK_FAILS(lakecurve_row_encoder_encode(encoder, &schema, &table, scratch, offsets, kRows + 1,
                                           bytes, sizeof bytes - 1, &error),
              LAKECURVE_INVALID_INPUT, "room for");
  CHECK_OK(lakecurve_row_encoder_encode(encoder, &schema, &table, scratch, offsets, kRows + 1,
                                        bytes, sizeof bytes, &error));
  CHECK(memcmp(bytes[0], bytes[1], kRowBytes) < 0 && memcmp(bytes[0], bytes[kSide], kRowBytes) > 0);

  const void* const rows[] = {bytes[5 * kSide + 7], bytes[1]};
  size_t sizes[] = {kRowBytes, kRowBytes};
  struct ArrowSchema names;
  struct ArrowArray batch;
  CHECK_OK(lakecurve_row_encoder_decode(encoder, rows, sizes, 2, &names, &batch, &error));
  CHECK(strcmp(names.children[0]->name, "y") == 0 && strcmp(names.children[0]->format, "l") == 0);
  const int64_t* first = batch.children[0]->buffers[1];
  const int64_t* second = batch.children[1]->buffers[1];
  CHECK(batch.length == 2 && first[0] == 5 && second[0] == 7 && first[1] == 0 && second[1] == 1);
  names.release(&names);
  batch.release(&batch);

  --sizes[1];
  batch.release = KeepArray;
  CHECK_FAILS(lakecurve_row_encoder_decode(encoder, rows, sizes, 2, &names, &batch, &error),
              LAKECURVE_INVALID_INPUT, "malformed");
  CHECK(batch.release == NULL);
  lakecurve_row_encoder_free(encoder);
  by[1].name = NULL;
  CHECK_FAILS(lakecurve_row_encoder_new(by, 2, &schema, &encoder, &error), LAKECURVE_INVALID_INPUT,
              "fields[1].name");
}

// The number of files that a plan's one group takes in, or 0 if it has none.
static size_t FilesPlanned(const lakecurve_data_file* files, const lakecurve_statistics* statistics,
                           const lakecurve_plan_options* options) {
  lakecurve_plan* plan;
  CHECK_OK(lakecurve_plan_rewrites(files, 2, statistics, options, &plan, &error));
  const lakecurve_rewrite_group* group = lakecurve_plan_group(plan, 0);
  const size_t count = group != NULL ? group->input_count : 0;
  lakecurve_plan_free(plan);
  return count;
}

static void PlansRewrites(void) {
  lakecurve_data_file files[] = {{sizeof *files, 300, 30, 0, "a"},
                                 {sizeof *files, 400, 40, 0, "b"}};
  lakecurve_plan_options options = {.struct_size = sizeof options,
                                    .key = &by_x_and_y,
                                    .target_file_bytes = 100,
                                    .budget_bytes = 300};
  lakecurve_plan* plan;
  CHECK_OK(lakecurve_plan_rewrites(files, 2, NULL, &options, &plan, &error));
  const lakecurve_rewrite_group* group = lakecurve_plan_group(plan, 0);
  CHECK(group->input_count == 1 && group->inputs[0] == 0 && group->size_bytes == 300);
  CHECK(group->live_row_count == 30 && group->file_count == 3);
  CHECK(lakecurve_plan_group(plan, 1) == NULL && lakecurve_plan_deferred_bytes(plan) == 400);

  // Two runs under these keys merge, unless they lie apart or the keys have changed.
  options.budget_bytes = 0;
  for (int i = 0; i < 2; ++i) {
    files[i].partition = NULL;
    files[i].run = i == 0 ? "first" : "second";
    files[i].clustering = lakecurve_plan_clustering(plan);
  }
  CHECK(FilesPlanned(files, NULL, &options) == 2);
  lakecurve_statistics* apart;
  CHECK_OK(lakecurve_statistics_new(NULL, 2, &apart, &error));
  Column bounds;
  SetLongs(&bounds, "x", xs, 2);
  CHECK_OK(lakecurve_statistics_add_column(apart, "x", &bounds.schema, &bounds.array, &bounds.array,
                                           NULL, NULL, &error));
  CHECK(FilesPlanned(files, apart, &options) == 0);
  lakecurve_statistics_free(apart);
  options.clustering = "other keys";
  CHECK(FilesPlanned(files, NULL, &options) == 0);
  options.mode = LAKECURVE_PLAN_FULL;
  CHECK(FilesPlanned(files, NULL, &options) == 2);
  lakecurve_plan_free(plan);

  // A caller whose release has a shorter struct.
  const struct {
    size_t struct_size;
    int64_t size_bytes;
  } older[] = {{sizeof *older, 1}, {sizeof *older, 2}};
  CHECK(FilesPlanned((const void*)older, NULL, NULL) == 2);
  options.mode = 3;
  CHECK_FAILS(lakecurve_plan_rewrites(NULL, 0, NULL, &options, &plan, &error),
              LAKECURVE_INVALID_INPUT, "options.mode");
}

static void TakesOptionsFromOtherReleases(void) {
  lakecurve_key_options older = {.struct_size = offsetof(lakecurve_key_options, order),
                                 .by = "x",
                                 .order = "past the end, so never read"};
  lakecurve_key_free(Fit(&older));

  struct {
    lakecurve_key_options known;
    uint64_t added;
  } newer = {.known = {.struct_size = sizeof newer, .by = "x"}};
  lakecurve_key_free(Fit(&newer.known));
  newer.added = 1;
  lakecurve_key* key;
  CHECK_FAILS(lakecurve_key_fit(&newer.known, &schema, &table, &key, &error),
              LAKECURVE_INVALID_INPUT, lakecurve_version());
}

static void NamesWhatIsWrong(void) {
  const struct {
    lakecurve_key_options options;
    lakecurve_code code;
    const char* text;
  } cases[] = {{{0, "x"}, LAKECURVE_INVALID_INPUT, "struct_size"},
               {{sizeof by_x_and_y}, LAKECURVE_INVALID_INPUT, "options.by"},
               {{sizeof by_x_and_y, "x, zz"}, LAKECURVE_NOT_FOUND, "zz"},
               {{sizeof by_x_and_y, "x", "peano"}, LAKECURVE_INVALID_INPUT, "peano"}};
  lakecurve_key* key;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    CHECK_FAILS(lakecurve_key_fit(&cases[i].options, &schema, &table, &key, &error), cases[i].code,
                cases[i].text);
    CHECK(key == NULL);
  }
  CHECK_FAILS(lakecurve_key_fit(&by_x_and_y, &schema, NULL, &key, &error), LAKECURVE_INVALID_INPUT,
              "batch is NULL");
  CHECK(lakecurve_key_fit(&by_x_and_y, &schema, &table, NULL, NULL) == LAKECURVE_INVALID_INPUT);

  key = Fit(&by_x_and_y);
  uint64_t one_key;
  CHECK_FAILS(lakecurve_key_compute(key, &schema, &table, scratch, &one_key, 1, &error),
              LAKECURVE_INVALID_INPUT, "1024 rows");
  lakecurve_key_free(key);

  lakecurve_filter* filter;
  CHECK_FAILS(lakecurve_filter_parse("zz = 1", &schema, &filter, &error), LAKECURVE_NOT_FOUND,
              "zz");
  CHECK_FAILS(lakecurve_filter_parse_for("x = 1", "mysql", NULL, &schema, &filter, &error),
              LAKECURVE_INVALID_INPUT, "mysql");
  CHECK_FAILS(lakecurve_filter_parse_for("x = 1", NULL, "Mars", &schema, &filter, &error),
              LAKECURVE_INVALID_INPUT, "Mars");
  CHECK_OK(lakecurve_filter_parse_for("x = 1", "spark", "UTC", &schema, &filter, &error));
  lakecurve_filter_free(filter);
  lakecurve_statistics* statistics;  // Asking for so much throws inside the library.
  CHECK_FAILS(lakecurve_statistics_new(NULL, SIZE_MAX, &statistics, &error),
              LAKECURVE_OUT_OF_MEMORY, "memory");
}

int main(void) {
  for (int row = 0; row < kRows; ++row) {
    xs[row] = row % kSide;
    ys[row] = row / kSide;
  }
  SetLongs(&x, "x", xs, kRows);
  SetLongs(&y, "y", ys, kRows);
  CHECK_OK(lakecurve_scratch_new(&scratch, &error));

  ComputesAHilbertCurve();
  PassesOnTheOptionsOfOtherOrders();
  StoresAKey();
  WorkersFitTheKeyOfTheWholeTable();
  SortsIntoFilesThatPrune();
  EncodesAndDecodesCurves();
  EncodesAndDecodesRows();
  PlansRewrites();
  TakesOptionsFromOtherReleases();
  NamesWhatIsWrong();

  lakecurve_scratch_free(scratch);
  return 0;
}
