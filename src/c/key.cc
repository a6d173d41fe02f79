// Samples, keys and sorting in the C interface.

#include "lakecurve/key/key.h"

#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "c/boundary.h"
#include "c/handles.h"
#include "c/key_options.h"
#include "key/specs.h"
#include "lakecurve/c.h"
#include "lakecurve/column/arrow.h"
#include "lakecurve/layout/layout.h"
#include "lakecurve/rank/sample.h"

struct lakecurve_sample {
  lakecurve::Sample sample;
  lakecurve::ArrowColumnCache columns;
};
struct lakecurve_key {
  lakecurve::Key key;
};
struct lakecurve_layout {
  lakecurve::Layout layout;
};

namespace {

using lakecurve::ArrowBatch;
using lakecurve::ArrowColumnCache;
using lakecurve::Key;
using lakecurve::KeySpec;
using lakecurve::Layout;
using lakecurve::LayoutOptions;
using lakecurve::Sample;
using lakecurve::SampledRows;
using lakecurve::SampleOptions;
using lakecurve::Scratch;
using lakecurve::internal::Call;
using lakecurve::internal::Create;
using lakecurve::internal::Invalid;
using lakecurve::internal::KeyColumnNames;
using lakecurve::internal::KeyRequest;
using lakecurve::internal::ToLayoutOptions;

// The request, with the names and types that its columns have in `schema`.
absl::StatusOr<KeyRequest> Resolve(const lakecurve_key_options* options, const ArrowSchema& schema,
                                   ArrowColumnCache* cache = nullptr) {
  LAKECURVE_ASSIGN_OR_RETURN(KeyRequest request, lakecurve::internal::ToKeyRequest(options));
  LAKECURVE_RETURN_IF_ERROR(lakecurve::internal::ResolveArrowSpec(schema, request.spec, cache));
  return request;
}

absl::StatusOr<ArrowBatch> Import(const KeySpec& spec, const ArrowSchema* schema,
                                  const ArrowArray* batch, ArrowColumnCache* cache = nullptr) {
  return ArrowBatch::Import(*schema, *batch, KeyColumnNames(spec), cache);
}

absl::Status CopyOut(std::string_view stored, void* bytes, size_t capacity, size_t* size) {
  *size = stored.size();
  if (bytes == nullptr) return absl::OkStatus();
  if (capacity < stored.size()) {
    return Invalid("the buffer holds ", capacity, " bytes, but ", stored.size(), " are needed");
  }
  std::memcpy(bytes, stored.data(), stored.size());
  return absl::OkStatus();
}

template <typename Vector>
auto Expose(const Vector& values, size_t* count) {
  *count = values.size();
  return values.data();
}

}  // namespace

lakecurve_code lakecurve_sample_new(size_t max_rows, uint64_t seed, lakecurve_sample** sample,
                                    lakecurve_error* error) {
  return Create(sample, error, {}, [&]() -> absl::StatusOr<Sample> {
    SampleOptions options = {.seed = seed};
    if (max_rows != 0) options.max_rows = max_rows;
    return Sample(options);
  });
}

void lakecurve_sample_free(lakecurve_sample* sample) { delete sample; }

lakecurve_code lakecurve_sample_add(lakecurve_sample* sample, const lakecurve_key_options* options,
                                    const ArrowSchema* schema, const ArrowArray* batch,
                                    uint64_t first_row_id, lakecurve_error* error) {
  return Call(
      error, {{"sample", sample}, {"options", options}, {"schema", schema}, {"batch", batch}}, [&] {
        LAKECURVE_ASSIGN_OR_RETURN(const KeyRequest request,
                                   Resolve(options, *schema, &sample->columns));
        LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows,
                                   Import(request.spec, schema, batch, &sample->columns));
        return sample->sample.Add(rows.columns(), first_row_id);
      });
}

lakecurve_code lakecurve_sample_merge(lakecurve_sample* sample, const lakecurve_sample* other,
                                      lakecurve_error* error) {
  return Call(error, {{"sample", sample}, {"other", other}},
              [&] { return sample->sample.Merge(other->sample); });
}

lakecurve_code lakecurve_sample_serialize(const lakecurve_sample* sample, void* bytes,
                                          size_t capacity, size_t* size, lakecurve_error* error) {
  return Call(error, {{"sample", sample}, {"size", size}},
              [&] { return CopyOut(sample->sample.Serialize(), bytes, capacity, size); });
}

lakecurve_code lakecurve_sample_parse(const void* bytes, size_t size, lakecurve_sample** sample,
                                      lakecurve_error* error) {
  return Create(sample, error, {{"bytes", bytes, size}},
                [&] { return Sample::Parse({static_cast<const char*>(bytes), size}); });
}

lakecurve_code lakecurve_key_fit(const lakecurve_key_options* options, const ArrowSchema* schema,
                                 const ArrowArray* batch, lakecurve_key** key,
                                 lakecurve_error* error) {
  const auto fit = [&]() -> absl::StatusOr<Key> {
    LAKECURVE_ASSIGN_OR_RETURN(const KeyRequest request, Resolve(options, *schema));
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows, Import(request.spec, schema, batch));
    return FitKey(request.spec, rows.columns(), batch->length, request.layout);
  };
  return Create(key, error, {{"options", options}, {"schema", schema}, {"batch", batch}}, fit);
}

lakecurve_code lakecurve_key_fit_sample(const lakecurve_key_options* options,
                                        const ArrowSchema* schema, const lakecurve_sample* sample,
                                        lakecurve_key** key, lakecurve_error* error) {
  const auto fit = [&]() -> absl::StatusOr<Key> {
    LAKECURVE_ASSIGN_OR_RETURN(const KeyRequest request, Resolve(options, *schema));
    const SampledRows rows = sample->sample.Rows();
    return FitKey(request.spec, ViewsOf(rows.columns), sample->sample.rows_seen(), request.layout);
  };
  return Create(key, error, {{"options", options}, {"schema", schema}, {"sample", sample}}, fit);
}

void lakecurve_key_free(lakecurve_key* key) { delete key; }

int32_t lakecurve_key_bits(const lakecurve_key* key) { return key->key.key_bits(); }
size_t lakecurve_key_bytes(const lakecurve_key* key) { return key->key.key_bytes(); }
uint64_t lakecurve_key_fingerprint(const lakecurve_key* key) { return key->key.fingerprint(); }

lakecurve_code lakecurve_key_serialize(const lakecurve_key* key, void* bytes, size_t capacity,
                                       size_t* size, lakecurve_error* error) {
  return Call(error, {{"key", key}, {"size", size}},
              [&] { return CopyOut(key->key.Serialize(), bytes, capacity, size); });
}

lakecurve_code lakecurve_key_parse(const void* bytes, size_t size, lakecurve_key** key,
                                   lakecurve_error* error) {
  return Create(key, error, {{"bytes", bytes, size}},
                [&] { return Key::Parse({static_cast<const char*>(bytes), size}); });
}

lakecurve_code lakecurve_scratch_new(lakecurve_scratch** scratch, lakecurve_error* error) {
  return Create(scratch, error, {}, [] { return absl::StatusOr<Scratch>(Scratch()); });
}

void lakecurve_scratch_free(lakecurve_scratch* scratch) { delete scratch; }

lakecurve_code lakecurve_key_compute(const lakecurve_key* key, const ArrowSchema* schema,
                                     const ArrowArray* batch, lakecurve_scratch* scratch,
                                     uint64_t* keys, size_t key_count, lakecurve_error* error) {
  const auto compute = [&] {
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows,
                               Import(key->key.spec(), schema, batch, &scratch->columns));
    return key->key.Compute(rows.columns(), scratch->scratch, {keys, key_count});
  };
  return Call(error,
              {{"key", key},
               {"schema", schema},
               {"batch", batch},
               {"scratch", scratch},
               {"keys", keys, key_count}},
              compute);
}

lakecurve_code lakecurve_key_compute_bytes(const lakecurve_key* key, const ArrowSchema* schema,
                                           const ArrowArray* batch, lakecurve_scratch* scratch,
                                           uint8_t* keys, size_t byte_count,
                                           lakecurve_error* error) {
  const auto compute = [&] {
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows,
                               Import(key->key.spec(), schema, batch, &scratch->columns));
    return key->key.ComputeBytes(rows.columns(), scratch->scratch, {keys, byte_count});
  };
  return Call(error,
              {{"key", key},
               {"schema", schema},
               {"batch", batch},
               {"scratch", scratch},
               {"keys", keys, byte_count}},
              compute);
}

lakecurve_code lakecurve_sort(const lakecurve_key* key, const ArrowSchema* schema,
                              const ArrowArray* batch, const lakecurve_layout_options* options,
                              lakecurve_layout** layout, lakecurve_error* error) {
  const auto sort = [&]() -> absl::StatusOr<Layout> {
    LAKECURVE_ASSIGN_OR_RETURN(const LayoutOptions cut, ToLayoutOptions(options));
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows, Import(key->key.spec(), schema, batch));
    return SortAndCut(key->key, rows.columns(), cut);
  };
  return Create(layout, error, {{"key", key}, {"schema", schema}, {"batch", batch}}, sort);
}

void lakecurve_layout_free(lakecurve_layout* layout) { delete layout; }

const uint32_t* lakecurve_layout_permutation(const lakecurve_layout* layout, size_t* count) {
  return Expose(layout->layout.permutation, count);
}

const uint64_t* lakecurve_layout_file_ends(const lakecurve_layout* layout, size_t* count) {
  return Expose(layout->layout.file_ends, count);
}

const uint64_t* lakecurve_layout_row_group_ends(const lakecurve_layout* layout, size_t* count) {
  return Expose(layout->layout.row_group_ends, count);
}
