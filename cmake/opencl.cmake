# The opencl back end. The C preprocessor flattens the kernels' source, and the module embeds it.

module_option(OPENCL)
if(NOT VOXFLOW_OPENCL)
  return()
endif()
find_package(OpenCL 1.2 QUIET)
if(NOT OpenCL_FOUND)
  module_tools_missing(OPENCL "the OpenCL development package")
  return()
endif()

add_backend_module(opencl src/backends/opencl/opencl.c src/backends/opencl/discovery.c)
target_include_directories(vf_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS}) # The library loads the loader.
embed_kernels(opencl src/backends/opencl/opencl.c PRELUDE
              ${PROJECT_SOURCE_DIR}/src/backends/opencl/prelude.cl)
foreach(precision F32 F64 F16)
  set(flat ${PROJECT_BINARY_DIR}/opencl_${precision}.cl)
  add_custom_command(
    OUTPUT ${flat}
    COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc ${kernel_includes} -DVF_${precision}
            -o ${flat} -x c ${PROJECT_SOURCE_DIR}/src/backends/opencl/kernels.cl
    DEPENDS src/backends/opencl/kernels.cl ${shared_kernel_source} ${generated}/kernels/list.h)
  embed_kernels(opencl src/backends/opencl/opencl.c ${precision} ${flat})
endforeach()
