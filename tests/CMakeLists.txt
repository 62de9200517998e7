# Each test_NAME.c is a cmocka program. Those that call internal functions link the library's
# objects; the rest see only the public API and the program.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_compile_definitions(TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
add_compile_options(-Wno-unused-parameter) # cmocka passes every test a state.

add_library(test_support STATIC support/files.c support/geometries.c support/program.c support/sample.c
            support/shapes.c)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE PROGRAM="$<TARGET_FILE:voxflow_cli>")
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA PkgConfig::JANSSON TIFF::TIFF ZLIB::ZLIB m)

add_library(test_internals STATIC ${library_objects})
target_link_libraries(test_internals PUBLIC ${dependencies})

add_library(fuzz_targets STATIC fuzz/targets.c fuzz/case.c fuzz/images.c fuzz/meshes.c ../src/cli/values.c)
target_link_libraries(fuzz_targets PUBLIC test_support test_internals)
if(VOXFLOW_FUZZ)
  add_executable(fuzzer fuzz/fuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  return()
endif()
add_library(fuzz_driver OBJECT fuzz/fuzzer.c) # The compiler and the linter must see it.
target_link_libraries(fuzz_driver PRIVATE test_support)

# Threads that spin would starve the tests that run beside them.
set(environment OMP_WAIT_POLICY=passive XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
set(validation VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)

function(add_tests kind library)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/test_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support ${library})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${kind} SKIP_RETURN_CODE 77
                         ENVIRONMENT "${environment}")
  endforeach()
endfunction()

# Builds support/modest_NAME.c, and gives its path to the named tests as MODEST_NAME.
function(add_stand_in name)
  add_library(modest_${name} MODULE support/modest_${name}.c)
  target_link_libraries(modest_${name} PRIVATE ${CMAKE_DL_LIBS})
  string(TOUPPER MODEST_${name} macro)
  foreach(test ${ARGN})
    target_compile_definitions(${test} PRIVATE ${macro}="$<TARGET_FILE:modest_${name}>")
    add_dependencies(${test} modest_${name})
  endforeach()
endfunction()

add_tests(unit test_internals)
target_link_libraries(test_parsers PRIVATE fuzz_targets)
add_tests(product voxflow)
target_link_libraries(test_mesh_info PRIVATE PNG::PNG)
include(${PROJECT_SOURCE_DIR}/cmake/released_caller.cmake)
add_tests(validation voxflow) # scripts/test runs these only with --validation.
add_tests(models test_internals) # These validate too, and look for the GPU modules beside themselves.
set_tests_properties(test_two_fluids PROPERTIES LABELS validation)
set_target_properties(test_two_fluids PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_tests_properties(test_flow_cases test_backends test_vulkan test_real_samples test_honest_stop
                     PROPERTIES COST 10) # The longest tests start first.

# The settings are Open MPI's: more ranks than cores, also as root, on shared memory, and no second
# of delay after a rank fails. MPI keeps memory to the end, which is not ours to call a leak.
if(TARGET vf_mpi)
  list(APPEND environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
       OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
       OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
       OMPI_MCA_odls_base_sigkill_timeout=0 ASAN_OPTIONS=detect_leaks=0)
  set(rank_tests test_launcher test_cluster)
  foreach(test ${rank_tests})
    add_executable(${test} ranks/${test}.c)
    target_link_libraries(${test} PRIVATE test_support voxflow)
    target_compile_definitions(${test} PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
    add_test(NAME ${test} COMMAND ${test})
  endforeach()
  add_stand_in(mpi test_cluster)
  target_link_libraries(modest_mpi PRIVATE MPI::MPI_C)
  set(cluster_test test_cluster)

  # It holds the library's objects, and so looks for the modules beside itself.
  add_executable(test_ranks ranks/test_ranks.c)
  target_link_libraries(test_ranks PRIVATE test_support test_internals)
  set_target_properties(test_ranks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  foreach(ranks 2 3 5 8)
    add_test(NAME test_${ranks}_ranks COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_ranks>)
    list(APPEND rank_tests test_${ranks}_ranks)
  endforeach()
  set_tests_properties(${rank_tests} PROPERTIES LABELS ranks RUN_SERIAL ON TIMEOUT 300
                       ENVIRONMENT "${environment}")
endif()

add_stand_in(system test_cgroups)

# It takes the driver's own name, in a folder of its own.
add_stand_in(cuda test_nvidia ${cluster_test})
set_target_properties(modest_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY driver)
foreach(test test_nvidia ${cluster_test})
  target_compile_definitions(${test} PRIVATE MODEST_CUDA_FOLDER="$<TARGET_FILE_DIR:modest_cuda>"
                             $<$<TARGET_EXISTS:vf_cuda>:HAS_CUDA>)
endforeach()

# Makes PoCL look like a device with no f64 and a low limit on each buffer.
if(TARGET vf_opencl)
  add_stand_in(opencl test_backends test_fork test_nvidia)
  target_link_libraries(modest_opencl PRIVATE OpenCL::OpenCL)
endif()
# Does the same for lavapipe, which also passes for a GPU.
if(TARGET vf_vulkan)
  add_stand_in(vulkan test_backends test_fork test_nvidia test_vulkan)
  target_link_libraries(modest_vulkan PRIVATE PkgConfig::VULKAN)
  set_property(TEST test_backends test_vulkan APPEND PROPERTY ENVIRONMENT ${validation})
endif()
if(TARGET vf_openacc)
  foreach(test test_backends test_fork)
    target_compile_definitions(${test} PRIVATE HAS_OPENACC)
  endforeach()
endif()

foreach(example permeability flow)
  add_executable(example_${example} ../examples/${example}.c)
  target_link_libraries(example_${example} PRIVATE voxflow)
  add_test(NAME example_${example} COMMAND example_${example})
endforeach()
set_tests_properties(example_flow PROPERTIES PASS_REGULAR_EXPRESSION "floor.fx = 0\\.100 N/m")
set_tests_properties(example_permeability PROPERTIES PASS_REGULAR_EXPRESSION "k = 5\\.23 ")
