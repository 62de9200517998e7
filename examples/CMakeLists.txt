# A project that uses an installed voxflow:
#   cmake -S examples -B example -DCMAKE_PREFIX_PATH=PREFIX && cmake --build example
cmake_minimum_required(VERSION 3.18)
project(voxflow_example LANGUAGES C)

find_package(voxflow 0.1 REQUIRED)
foreach(example permeability flow)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE voxflow::voxflow)
endforeach()
