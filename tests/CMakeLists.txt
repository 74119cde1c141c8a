find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each test runs on both back ends, and is skipped on a GPU that is absent.
add_executable(krylite-tests
    assembly_test.cpp
    block_cyclic_test.cpp
    cg_test.cpp
    elementwise_test.cpp
    generate_test.cpp
    halo_test.cpp
    market_read_test.cpp
    market_write_test.cpp
    operator_test.cpp
    product_test.cpp
    real_matrices_test.cpp
    reductions_test.cpp
    runtime_test.cpp
    tall_skinny_test.cpp
    transfer_test.cpp
    view_test.cpp)
target_link_libraries(krylite-tests PRIVATE krylite::krylite GTest::gmock_main ZLIB::ZLIB)
target_compile_options(krylite-tests PRIVATE $<$<CONFIG:Release>:-O1>)  # compiles much faster
if(KRYLITE_CUDA)
  target_sources(krylite-tests PRIVATE cuda_test.cpp)
  target_link_libraries(krylite-tests PRIVATE CUDA::cudart_static)
endif()

include(GoogleTest)
gtest_discover_tests(krylite-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

if(KRYLITE_CLI)
  add_test(NAME command COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py)
  set_tests_properties(command PROPERTIES ENVIRONMENT KRYLITE=$<TARGET_FILE:krylite_cli>)
endif()

# Installs the package, and builds and runs the examples against it as a project of their own.
add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR}
                              "$<$<CONFIG:Debug>:${CMAKE_CXX_FLAGS_DEBUG}>")
