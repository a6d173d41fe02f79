#include "python/store.h"

#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "nanobind/stl/string.h"
#include "parquet/store/staged_sink.h"

namespace lakecurve::python {
namespace {

class PythonStore final : public parquet::Store {
 public:
  explicit PythonStore(nb::object store) : store_(std::move(store)) {}

  absl::StatusOr<std::vector<parquet::StoredFile>> List(const std::string&) override {
    return NoListing();
  }

  absl::StatusOr<std::optional<uint64_t>> Size(const std::string&) override { return NoListing(); }

  absl::StatusOr<Reader> Open(const parquet::StoredFile& file) override {
    return [this, path = file.path](uint64_t offset, std::span<char> out) {
      return store_.Run([&](nb::handle store) {
        const nb::object bytes = store.attr("read_range")(path, offset, out.size());
        Py_buffer view;
        if (PyObject_GetBuffer(bytes.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
        const bool is_whole = std::cmp_equal(view.len, out.size());
        if (is_whole) std::memcpy(out.data(), view.buf, out.size());
        PyBuffer_Release(&view);
        if (!is_whole) Raise(internal::Invalid(path, " is shorter than the table says"));
      });
    };
  }

  absl::StatusOr<std::unique_ptr<Sink>> Create(const std::string& path,
                                               const std::string& spill_directory) override {
    return internal::StagedSink(spill_directory, [this, path](const internal::LocalFile& file,
                                                              uint64_t) {
      return store_.Run([&](nb::handle store) { store.attr("upload")(path, file.descriptor()); });
    });
  }

  absl::Status Delete(const std::string& path) override {
    return store_.Run([&](nb::handle store) { store.attr("delete")(path); });
  }

 private:
  static absl::Status NoListing() {
    return absl::UnimplementedError("a table's files are named by its log");
  }

  Shared store_;
};

}  // namespace

Shared::Shared(nb::object object)
    : object_(new nb::object(std::move(object)), [](const nb::object* held) {
        const nb::gil_scoped_acquire acquired;
        delete held;
      }) {}

absl::Status Shared::Run(absl::FunctionRef<void(nb::handle)> work) const {
  const nb::gil_scoped_acquire acquired;
  try {
    work(*object_);
    return absl::OkStatus();
  } catch (const nb::python_error& error) {
    const std::string message = nb::str(error.value()).c_str();
    if (error.matches(PyExc_NotImplementedError)) return absl::UnimplementedError(message);
    if (error.matches(PyExc_PermissionError)) return absl::PermissionDeniedError(message);
    if (error.matches(PyExc_ValueError)) return absl::InvalidArgumentError(message);
    return absl::UnavailableError(message);
  }
}

std::shared_ptr<parquet::Store> ToStore(nb::object store) {
  return store.is_none() ? nullptr : std::make_shared<PythonStore>(std::move(store));
}

}  // namespace lakecurve::python
