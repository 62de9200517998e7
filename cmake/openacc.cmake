# The openacc back end. Without an offloading compiler it is built for the host alone.

module_option(OPENACC)
if(NOT VOXFLOW_OPENACC)
  return()
endif()
include(CheckCSourceCompiles)
function(check_openacc result flags)
  string(REPLACE ";" " " CMAKE_REQUIRED_FLAGS "${flags}")
  unset(${result} CACHE) # the compiler may have been installed since
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#include <openacc.h>
    int main(void) { int n = 0;
    #pragma acc parallel loop reduction(+ : n)
    for (int i = 0; i < 9; i++) n += i;
    return n + (int)acc_get_property(0, acc_device_host, acc_property_memory); }" ${result})
endfunction()

# sm_75 is the oldest target that CUDA 13 still accepts. Newer GPUs compile it when it is loaded.
# Ubuntu turns on two kinds of hardening that GPUs do not have.
set(VOXFLOW_OPENACC_FLAGS -fopenacc -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_75
    -fcf-protection=none -fno-stack-protector
    CACHE STRING "Flags that offload OpenACC to NVIDIA GPUs")
# Under strict aliasing GCC holds every buffer's address in registers, which halves the threads
# that fit on an SM.
set(openacc_tuning -ffp-contract=fast -fno-math-errno -fno-strict-aliasing)
set(openacc_flags ${VOXFLOW_OPENACC_FLAGS})
if(NOT VOXFLOW_SANITIZE)
  check_openacc(openacc_offloads "${openacc_flags}")
endif()
if(NOT openacc_offloads)
  set(openacc_flags -fopenacc -foffload=disable)
  check_openacc(openacc_on_host "${openacc_flags}")
  if(NOT openacc_on_host)
    module_tools_missing(OPENACC "a compiler for OpenACC")
    return()
  endif()
  message(STATUS "Building the OPENACC back end for the host only")
endif()

add_backend_module(openacc src/backends/openacc/openacc.c)
target_compile_definitions(vf_openacc PRIVATE VF_OPENACC_OFFLOADS=$<BOOL:${openacc_offloads}>)
target_compile_options(vf_openacc PRIVATE ${openacc_flags})
# GCC's own table of offloaded code is not position-independent, hence notext.
target_link_options(vf_openacc PRIVATE ${openacc_flags} ${openacc_tuning} -Wl,-z,notext)
foreach(precision F32 F64 F16)
  foreach(length 64 128 256)
    string(TOLOWER vf_openacc_${length}_${precision} variant)
    add_library(${variant} OBJECT src/backends/openacc/kernels.c)
    target_compile_definitions(${variant} PRIVATE VF_VARIANT=${variant} VF_VECTOR_LENGTH=${length}
                               VF_${precision})
    target_compile_options(${variant} PRIVATE ${openacc_flags} ${openacc_tuning})
    target_link_libraries(vf_openacc PRIVATE ${variant})
  endforeach()
endforeach()
