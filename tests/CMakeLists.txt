find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each test runs on both back ends, and is skipped on a GPU that is absent.
add_executable(krylite-tests
    assembly_test.cpp
    block_cyclic_test.cpp
    block_product_test.cpp
    cg_test.cpp
    conversion_test.cpp
    csr5_test.cpp
    elementwise_test.cpp
    generate_test.cpp
    halo_test.cpp
    level2_product_test.cpp
    level2_rules_test.cpp
    level2_solve_test.cpp
    level2_update_test.cpp
    market_read_test.cpp
    market_write_test.cpp
    operator_test.cpp
    padded_test.cpp
    product_test.cpp
    real_matrices_test.cpp
    reductions_test.cpp
    runtime_test.cpp
    sparse_product_test.cpp
    sparse_sum_test.cpp
    tall_skinny_test.cpp
    transfer_test.cpp
    view_test.cpp)
target_link_libraries(krylite-tests PRIVATE krylite::krylite GTest::gmock_main ZLIB::ZLIB
                      OpenMP::OpenMP_CXX)
# Both compile much faster. ASan still reports a null pointer.
target_compile_options(krylite-tests PRIVATE $<IF:$<CONFIG:Debug>,-fno-sanitize=null$<COMMA>vptr,-O1>)
if(KRYLITE_CUDA)
  target_sources(krylite-tests PRIVATE cuda_test.cpp)
  target_link_libraries(krylite-tests PRIVATE CUDA::cudart_static)
endif()
if(KRYLITE_INTERFACES)
  target_sources(krylite-tests PRIVATE
      interfaces/ghost_test.cpp
      interfaces/lama_test.cpp
      interfaces/magma_matrix_test.cpp
      interfaces/magma_product_test.cpp
      interfaces/magma_transfer_test.cpp
      $<$<BOOL:${KRYLITE_CUDA}>:interfaces/waiting_test.cpp>)
  target_link_libraries(krylite-tests PRIVATE krylite::ghost krylite::lama krylite::magma)
endif()

include(GoogleTest)
gtest_discover_tests(krylite-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

if(KRYLITE_CLI)
  add_test(NAME command COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py)
  set_tests_properties(command PROPERTIES ENVIRONMENT KRYLITE=$<TARGET_FILE:krylite_cli>)
endif()

# Netlib's testers run on a CBLAS made of krylite, which takes the place of libblas.so.3.
add_library(krylite-cblas SHARED cblas_adapter.cpp)
target_link_libraries(krylite-cblas PRIVATE krylite::krylite)
set_target_properties(krylite-cblas PROPERTIES OUTPUT_NAME blas SOVERSION 3
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cblas)
find_path(KRYLITE_NETLIB xdcblat2 PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
          DOC "The folder of Netlib's BLAS testers")
# The testers are not built with the sanitizers, whose run-time library must then be loaded first.
if(NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  add_test(NAME netlib COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/netlib_test.py
                               $<TARGET_FILE_DIR:krylite-cblas> ${KRYLITE_NETLIB} cpu)
endif()

# Installs the package, and builds and runs the examples against it as a project of their own.
add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR}
                              "$<$<CONFIG:Debug>:${CMAKE_CXX_FLAGS_DEBUG}>")
