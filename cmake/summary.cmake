# Says which optional parts were found, after configuring and again as the build's last words.

set(summary "voxflow ${PROJECT_VERSION}")
set(built voxflow_cli)

# Adds a line for a group of modules, which has the `always` parts in any build.
function(summarise title always)
  set(found ${always})
  set(missing)
  foreach(name ${ARGN})
    if(TARGET vf_${name})
      list(APPEND found ${name})
      list(APPEND built vf_${name})
    else()
      list(APPEND missing ${name})
    endif()
  endforeach()
  list(JOIN found ", " line)
  list(JOIN missing ", " lacking)
  if(missing)
    string(APPEND line " (not built: ${lacking})")
  endif()
  set(summary "${summary}\n  ${title}: ${line}" PARENT_SCOPE)
  set(built ${built} PARENT_SCOPE)
endfunction()

summarise("back ends" "cpu;reference" cuda opencl vulkan openacc)
summarise("ranks" "one process" mpi)
summarise("formats" "built-in" archive hdf5 matlab)

message(STATUS "${summary}")
file(WRITE ${PROJECT_BINARY_DIR}/summary.txt "${summary}\n")
add_custom_target(summary ALL COMMAND ${CMAKE_COMMAND} -E cat summary.txt USES_TERMINAL)
add_dependencies(summary ${built})
