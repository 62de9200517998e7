# These rules are for `cmake --install`. Everything finds the rest by relative paths, so the prefix
# can be chosen late, or moved.

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(voxflow_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
set_target_properties(voxflow PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS voxflow EXPORT voxflow)
if(SKBUILD)
  set_target_properties(voxflow_command PROPERTIES INSTALL_RPATH "$ORIGIN")
  install(TARGETS voxflow_command LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  return()
endif()
install(TARGETS voxflow_cli)
install(DIRECTORY include/ TYPE INCLUDE FILES_MATCHING PATTERN "*.h")

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/voxflow)
install(EXPORT voxflow NAMESPACE voxflow:: FILE voxflowConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(voxflowConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/voxflowConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/voxflow.pc.in voxflow.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/voxflow.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT voxflow.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:voxflow_cli> -DVERSION=${PROJECT_VERSION}
            -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    DEPENDS voxflow_cli cmake/manual.cmake cmake/voxflow.1.in)
  add_custom_target(manual ALL DEPENDS voxflow.1)
  install(FILES ${PROJECT_BINARY_DIR}/voxflow.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
