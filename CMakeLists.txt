cmake_minimum_required(VERSION 3.18)
project(voxflow VERSION 0.1.0 LANGUAGES C)

option(VOXFLOW_TESTS "Build the tests, which need cmocka" OFF)
option(VOXFLOW_FUZZ "Build libFuzzer's driver in place of the tests; see scripts/fuzz" OFF)
option(VOXFLOW_WERROR "Treat warnings as errors" OFF)
option(VOXFLOW_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program finds the library beside itself, so the build folder can be moved or copied.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

include(GNUInstallDirs)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(TIFF 4.5 REQUIRED) # It is the first with error handlers for each file.
find_package(EXPAT REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(ZLIB 1.2.9 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

set(dependencies OpenMP::OpenMP_C TIFF::TIFF PNG::PNG ZLIB::ZLIB EXPAT::EXPAT PkgConfig::JANSSON
                 PkgConfig::YAML m ${CMAKE_DL_LIBS})

include_directories(include src)
add_compile_definitions(_GNU_SOURCE VF_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat-security -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(VOXFLOW_X86 ON)
  add_compile_options(-mpopcnt)
endif()
if(VOXFLOW_WERROR)
  add_compile_options(-Werror)
endif()
if(VOXFLOW_SANITIZE)
  # ASan already reports null pointers and accesses past an object.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,object-size
                      -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

# The modules need these sources too. GCC cannot offload an object that has both OpenMP and OpenACC, so
# OpenMP's flags are not passed on.
file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c src/backends/host/host.c)
add_library(vf_base OBJECT ${base_sources})
target_link_libraries(vf_base PRIVATE OpenMP::OpenMP_C INTERFACE m ${CMAKE_DL_LIBS})

file(GLOB core_sources CONFIGURE_DEPENDS
     src/comm/*.c src/backends/*.c src/backends/reference/*.c src/backends/cpu/*.c)
foreach(folder image mesh case domain fields linear models output studies diagnostics)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.c)
  list(APPEND core_sources ${sources})
endforeach()
list(FILTER core_sources EXCLUDE REGEX "/src/image/libraries/[^/]+/[^/]+$")
add_library(vf_core OBJECT ${core_sources})
target_link_libraries(vf_core PRIVATE ${dependencies})

include(cmake/host_kernels.cmake)
set(library_objects $<TARGET_OBJECTS:vf_base> $<TARGET_OBJECTS:vf_core> ${host_kernel_objects})

add_library(voxflow SHARED ${library_objects})
target_link_libraries(voxflow PRIVATE ${dependencies})
target_include_directories(voxflow INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set(version_script ${PROJECT_SOURCE_DIR}/cmake/voxflow.map)
target_link_options(voxflow PRIVATE "-Wl,--version-script=${version_script}")
set_target_properties(voxflow PROPERTIES LINK_DEPENDS ${version_script})
if(NOT SKBUILD) # A wheel cannot hold symbolic links.
  set_target_properties(voxflow PROPERTIES SOVERSION 0)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_library(vf_cli OBJECT ${cli_sources})
add_executable(voxflow_cli $<TARGET_OBJECTS:vf_cli>)
target_link_libraries(voxflow_cli PRIVATE voxflow m)
set_target_properties(voxflow_cli PROPERTIES OUTPUT_NAME voxflow)
# The Python package runs the command in its own process, to lend it the readers of other packages.
add_library(voxflow_command MODULE $<TARGET_OBJECTS:vf_cli>)
target_link_libraries(voxflow_command PRIVATE voxflow m)
set_target_properties(voxflow_command PROPERTIES PREFIX "" OUTPUT_NAME voxflow-command)

include(cmake/modules.cmake)
include(cmake/cuda.cmake)
include(cmake/opencl.cmake)
include(cmake/openacc.cmake)
include(cmake/vulkan.cmake)
include(cmake/mpi.cmake)
include(cmake/formats.cmake)
include(cmake/install.cmake)

if(VOXFLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/summary.cmake)
