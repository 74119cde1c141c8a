# Also a project of its own, which shows how to use an installed krylite.
cmake_minimum_required(VERSION 3.25)
project(krylite_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(krylite REQUIRED)
  enable_testing()
endif()

foreach(name solve own_arrays own_operator formats sparse_algebra transfers block_vectors level2)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE krylite::krylite)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
