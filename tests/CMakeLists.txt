# Each test_NAME.c is a cmocka program. Those that call internal functions link the library's
# objects; the rest see only the public API and the program.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_compile_options(-Wno-unused-parameter) # cmocka passes every test a state

add_library(test_support STATIC support/files.c support/program.c support/sample.c)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE PROGRAM="$<TARGET_FILE:voxflow_cli>")
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA PkgConfig::JANSSON TIFF::TIFF m)

add_library(test_internals STATIC ${library_objects})
target_link_libraries(test_internals PUBLIC OpenMP::OpenMP_C TIFF::TIFF PkgConfig::JANSSON m
                      ${CMAKE_DL_LIBS})

function(add_tests kind library)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/test_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support ${library})
    add_test(NAME ${name} COMMAND ${name})
    # Threads that spin would starve the tests that run beside them.
    set_tests_properties(${name} PROPERTIES LABELS ${kind} SKIP_RETURN_CODE 77
                         ENVIRONMENT "OMP_WAIT_POLICY=passive;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
  endforeach()
endfunction()

add_tests(unit test_internals)
add_tests(product voxflow)
add_tests(validation voxflow)

# Makes PoCL look like a device with no f64 and a low limit on each buffer.
if(TARGET vf_opencl)
  add_library(modest_opencl MODULE support/modest_opencl.c)
  target_link_libraries(modest_opencl PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
  target_compile_definitions(test_backends PRIVATE MODEST_OPENCL="$<TARGET_FILE:modest_opencl>")
endif()
if(TARGET vf_openacc)
  target_compile_definitions(test_backends PRIVATE HAS_OPENACC)
endif()

add_executable(example_permeability ../examples/permeability.c)
target_link_libraries(example_permeability PRIVATE voxflow)
add_test(NAME example_permeability COMMAND example_permeability)
set_tests_properties(example_permeability PROPERTIES PASS_REGULAR_EXPRESSION "k = 5\\.23 ")
