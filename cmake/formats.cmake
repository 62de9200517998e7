# The heavier libraries of file formats are modules, so that a run that needs none loads none.

# Builds src/image/libraries/<name> and any further SOURCES, if the library is found. Many systems
# have no pkg-config file for HDF5, so all are found by a HEADER and the names of a LIBRARY.
function(add_format_module name)
  cmake_parse_arguments(PARSE_ARGV 1 own "" HEADER "LIBRARY;SOURCES")
  string(TOUPPER ${name} option)
  module_option(${option})
  if(NOT VOXFLOW_${option})
    return()
  endif()
  find_path(${option}_INCLUDE_DIR ${own_HEADER} PATH_SUFFIXES hdf5/serial)
  find_library(${option}_LIBRARY NAMES ${own_LIBRARY} NAMES_PER_DIR)
  if(NOT ${option}_INCLUDE_DIR OR NOT ${option}_LIBRARY)
    module_tools_missing(${option} "the development package with ${own_HEADER}")
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS src/image/libraries/${name}/*.c)
  add_module(${name} ${sources} ${own_SOURCES})
  target_include_directories(vf_${name} SYSTEM PRIVATE ${${option}_INCLUDE_DIR})
  target_link_libraries(vf_${name} PRIVATE ${${option}_LIBRARY})
  set_target_properties(vf_${name} PROPERTIES SKIP_BUILD_RPATH OFF INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

add_format_module(archive HEADER archive.h LIBRARY archive SOURCES src/image/bytes/source.c)
add_format_module(hdf5 HEADER hdf5.h LIBRARY hdf5_serial hdf5)
add_format_module(matlab HEADER matio.h LIBRARY matio)
