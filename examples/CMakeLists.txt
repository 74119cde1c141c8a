# Also a project of its own, which shows how to use an installed krylite.
cmake_minimum_required(VERSION 3.25)
project(krylite_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(krylite REQUIRED)
  enable_testing()
endif()

function(add_example name source library)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE ${library})
  add_test(NAME example_${name} COMMAND example_${name})
endfunction()

foreach(name solve own_arrays own_operator formats sparse_algebra transfers block_vectors level2)
  add_example(${name} ${name}.cpp krylite::krylite)
endforeach()

if(TARGET krylite::magma)
  add_example(magma magma.c krylite::magma)
  add_example(ghost ghost.c krylite::ghost)
  add_example(lama lama.cpp krylite::lama)
endif()
