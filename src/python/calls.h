// Calling the library from Python: errors become exceptions, and work runs without the GIL.

#ifndef LAKECURVE_SRC_PYTHON_CALLS_H_
#define LAKECURVE_SRC_PYTHON_CALLS_H_

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/simulate/table.h"
#include "nanobind/nanobind.h"

namespace lakecurve::python {

namespace nb = nanobind;

// Raises `type`, or else the built-in exception that suits the status. REQUIRES: the GIL.
[[noreturn]] void Raise(const absl::Status& status, PyObject* type = nullptr);

inline void Check(const absl::Status& status) {
  if (!status.ok()) Raise(status);
}

template <typename T>
T Check(absl::StatusOr<T> result) {
  if (!result.ok()) Raise(result.status());
  return *std::move(result);
}

template <typename Work>
auto WithoutGil(Work&& work) {
  const nb::gil_scoped_release released;
  return work();
}

// Runs `work`, which returns a Status or StatusOr, without the GIL, and raises its error.
template <typename Work>
auto Call(Work&& work) {
  return Check(WithoutGil(work));
}

// Carries an exception from Python code that the library calls back, on any thread, to the Python
// code that called the library. The library itself sees only a cancelled status.
class Callbacks {
 public:
  // Runs `work` with the GIL, which also guards this object.
  template <typename Work>
  absl::Status Run(Work&& work) {
    const nb::gil_scoped_acquire acquired;
    try {
      work();
      return absl::OkStatus();
    } catch (...) {
      if (!first_error_) first_error_ = std::current_exception();
      return absl::CancelledError("stopped by a Python exception");
    }
  }

  // Runs Python's signal handlers, so that Ctrl-C stops the work.
  absl::Status CheckSignals();

  // CheckSignals, for the library's long calls. Unless `report`, which is borrowed, is None, it is
  // called too, with the members of Progress.
  ProgressCallback Interruptible(nb::handle report = Py_None);

  // As the free function, but an exception from a callback comes first.
  template <typename Work>
  auto Call(Work&& work) {
    auto result = WithoutGil(work);
    if (first_error_) std::rethrow_exception(first_error_);
    return Check(std::move(result));
  }

 private:
  std::exception_ptr first_error_;
};

inline nb::bytes ToBytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }
inline std::string_view ViewOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

}  // namespace lakecurve::python

#endif  // LAKECURVE_SRC_PYTHON_CALLS_H_
