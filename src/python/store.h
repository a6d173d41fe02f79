// A table library's own way to remote files, as a Store.

#ifndef LAKECURVE_SRC_PYTHON_STORE_H_
#define LAKECURVE_SRC_PYTHON_STORE_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "lakecurve/parquet/store.h"
#include "python/calls.h"

namespace lakecurve::python {

// A Python object that the library keeps, and calls or drops on any thread.
class Shared {
 public:
  explicit Shared(nb::object object);

  // Runs work(object) with the GIL. An exception becomes a status of the same kind.
  absl::Status Run(absl::FunctionRef<void(nb::handle)> work) const;

 private:
  std::shared_ptr<nb::object> object_;
};

// Null for None. It cannot list files, as a table's log names them.
std::shared_ptr<parquet::Store> ToStore(nb::object store);

}  // namespace lakecurve::python

#endif  // LAKECURVE_SRC_PYTHON_STORE_H_
