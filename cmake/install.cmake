include(CMakePackageConfigHelpers)

# The library is shared and keeps its dependencies to itself, so the exported target is the whole
# package file.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/krylite)
install(TARGETS krylite EXPORT krylite)
install(DIRECTORY include/krylite TYPE INCLUDE)
install(EXPORT krylite NAMESPACE krylite:: FILE kryliteConfig.cmake DESTINATION ${package_folder})

write_basic_package_version_file(kryliteConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/kryliteConfigVersion.cmake DESTINATION ${package_folder})
