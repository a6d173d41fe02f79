# Finds Abseil and Highway, for our own build and for the installed package. A host project's own
# targets are reused. Each function leaves `error` empty, or says what to install.

function(lakecurve_missing error library debian conda_forge others)
  string(CONCAT text "lakecurve needs ${library}, which was not found. Install ${debian} (Debian, "
                "Ubuntu), ${conda_forge} (conda-forge) or ${others} (Conan, vcpkg, Homebrew), or "
                "add its prefix to CMAKE_PREFIX_PATH.")
  set(${error} "${text}" PARENT_SCOPE)
endfunction()

function(lakecurve_find_abseil error)
  set(text "")
  if(NOT TARGET absl::statusor)
    find_package(absl QUIET)
  endif()
  if(NOT TARGET absl::statusor)
    lakecurve_missing(text Abseil libabsl-dev libabseil abseil)
  endif()
  set(${error} "${text}" PARENT_SCOPE)
endfunction()

# Defines lakecurve::highway, which stands for Highway's installed target, Conan's, or that of its
# sources. So the installed package works with any, whichever it was built with.
function(lakecurve_find_highway error)
  set(${error} "" PARENT_SCOPE)
  if(TARGET lakecurve::highway)
    return()
  endif()
  foreach(package "" hwy highway)
    if(package)
      find_package(${package} QUIET)
    endif()
    foreach(target hwy::hwy highway::hwy hwy)
      if(TARGET ${target})
        add_library(lakecurve::highway INTERFACE IMPORTED)
        target_link_libraries(lakecurve::highway INTERFACE ${target})
        return()
      endif()
    endforeach()
  endforeach()
  lakecurve_missing(text Highway libhwy-dev libhwy highway)
  set(${error} "${text}" PARENT_SCOPE)
endfunction()
