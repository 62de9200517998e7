# The cuda back end: nvcc makes a fat binary for each precision, and the module embeds them.

module_option(CUDA)
if(NOT VOXFLOW_CUDA)
  return()
endif()
find_package(CUDAToolkit 11.4 QUIET)
if(NOT CUDAToolkit_FOUND)
  module_tools_missing(CUDA "the CUDA toolkit")
  return()
endif()

# Machine code for each generation from Turing that this nvcc knows, and PTX for later ones.
set(VOXFLOW_CUDA_ARCHITECTURES "75;80;86;90;100;120" CACHE STRING "GPUs to make machine code for")
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known_gpus)
set(nvcc_flags --fatbin -std=c++17 --prec-div=false ${kernel_includes})
foreach(arch ${VOXFLOW_CUDA_ARCHITECTURES})
  if(known_gpus MATCHES "sm_${arch}\n")
    list(APPEND nvcc_flags -gencode=arch=compute_${arch},code=sm_${arch})
  endif()
endforeach()
list(APPEND nvcc_flags -gencode=arch=compute_75,code=compute_75)
if(VOXFLOW_WERROR)
  list(APPEND nvcc_flags --Werror=all-warnings)
endif()

add_backend_module(cuda src/backends/cuda/cuda.c)
target_link_libraries(vf_cuda PRIVATE CUDA::toolkit) # The library loads the driver for it.
foreach(precision F32 F64 F16)
  set(fatbin ${PROJECT_BINARY_DIR}/cuda_${precision}.fatbin)
  add_custom_command(
    OUTPUT ${fatbin}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_flags} -DVF_${precision} -o ${fatbin}
            ${PROJECT_SOURCE_DIR}/src/backends/cuda/kernels.cu
    DEPENDS src/backends/cuda/kernels.cu ${shared_kernel_source} ${generated}/kernels/list.h)
  embed_kernels(cuda src/backends/cuda/cuda.c ${precision} ${fatbin})
endforeach()
