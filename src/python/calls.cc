#include "python/calls.h"

#include "base/status.h"
#include "nanobind/stl/string_view.h"

namespace lakecurve::python {
namespace {

PyObject* ExceptionFor(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
    case absl::StatusCode::kNotFound:  // Of a column. Callers that look for files choose the type.
    case absl::StatusCode::kDataLoss:
      return PyExc_ValueError;
    case absl::StatusCode::kAlreadyExists:
      return PyExc_FileExistsError;
    case absl::StatusCode::kPermissionDenied:
      return PyExc_PermissionError;
    case absl::StatusCode::kUnimplemented:
      return PyExc_NotImplementedError;
    case absl::StatusCode::kInternal:
      return PyExc_RuntimeError;
    default:
      return PyExc_OSError;
  }
}

}  // namespace

void Raise(const absl::Status& status, PyObject* type) {
  // A message may quote a value or a path that is not UTF-8.
  const nb::object message = nb::steal(
      PyUnicode_DecodeUTF8(status.message().data(),
                           static_cast<Py_ssize_t>(status.message().size()), "backslashreplace"));
  if (message.is_valid()) {
    PyErr_SetObject(type != nullptr ? type : ExceptionFor(status.code()), message.ptr());
  }
  throw nb::python_error();
}

absl::Status Callbacks::CheckSignals() {
  return Run([] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
}

ProgressCallback Callbacks::Interruptible(nb::handle report) {
  return [this, report](const Progress& progress) {
    LAKECURVE_RETURN_IF_ERROR(CheckSignals());
    if (report.is_none()) return absl::OkStatus();
    return Run([&] { report(progress.stage, progress.done, progress.total); });
  };
}

}  // namespace lakecurve::python
