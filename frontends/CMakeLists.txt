# The interfaces of other libraries. Each is a shared library over krylite's public headers.
function(add_interface name)
  add_library(krylite_${name} SHARED ${ARGN})
  add_library(krylite::${name} ALIAS krylite_${name})
  target_include_directories(krylite_${name} PRIVATE . PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${name}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(krylite_${name} PRIVATE krylite::krylite fmt::fmt)
  set_target_properties(krylite_${name} PROPERTIES EXPORT_NAME ${name}
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  install(TARGETS krylite_${name} EXPORT krylite)
  install(DIRECTORY ${name}/include/krylite TYPE INCLUDE)
endfunction()

add_interface(ghost ghost/densemat.cpp ghost/operations.cpp ghost/runtime.cpp)

add_interface(lama lama/blas2.cpp lama/token.cpp)
target_link_libraries(krylite_lama PUBLIC krylite::krylite)

add_interface(magma magma/runtime.cpp)
foreach(letter s d c z)
  add_library(krylite_magma_${letter} OBJECT
      magma/precision/algebra.cpp
      magma/precision/array_products.cpp
      magma/precision/block_cyclic.cpp
      magma/precision/conversion.cpp
      magma/precision/matrices.cpp
      magma/precision/product.cpp)
  target_compile_definitions(krylite_magma_${letter} PRIVATE MAGMA_PRECISION=${letter})
  target_include_directories(krylite_magma_${letter} PRIVATE . magma/include)
  target_link_libraries(krylite_magma_${letter} PRIVATE krylite::krylite fmt::fmt)
  # Most of the time goes into the headers, so each precision reads them once.
  set_target_properties(krylite_magma_${letter} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON)
  target_sources(krylite_magma PRIVATE $<TARGET_OBJECTS:krylite_magma_${letter}>)
endforeach()
