// Hands freed memory back to the system.
#include "bindings/binding.hpp"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace cnvcore::bindings {
namespace {

// glibc keeps what one thread frees for that thread alone, so a later stage could not use it.
void release() {
#if defined(__GLIBC__)
    py::gil_scoped_release unlocked;
    malloc_trim(0);
#endif
}

const Submodule submodule("memory", [](py::module_& module) { module.def("release", release); });

}  // namespace
}  // namespace cnvcore::bindings
