# Compiled once for each back end: see runtime/parallel.hpp.
set(portable_sources
    block/elementwise_portable.cpp
    block/halo_portable.cpp
    block/reductions_portable.cpp
    block/tall_skinny_portable.cpp
    sparse/dense_product_portable.cpp
    sparse/entries_portable.cpp
    sparse/epilogue_portable.cpp
    sparse/stencil_portable.cpp
    sparse/algebra/merge_portable.cpp
    sparse/algebra/rows_portable.cpp
    sparse/csr/assemble_portable.cpp
    sparse/csr/convert_portable.cpp
    sparse/csr/validate_portable.cpp
    sparse/csr5/convert_portable.cpp
    sparse/padded/convert_portable.cpp
    sparse/padded/validate_portable.cpp
    solvers/cg_portable.cpp
    io/generate_pattern_portable.cpp
    io/generate_values_portable.cpp)

set(gpu_sources
    runtime/context_gpu.cpp
    runtime/pool_gpu.cpp
    runtime/sort_gpu.cu
    transfer/link_gpu.cpp
    transfer/local_copy_gpu.cu
    transfer/ring.cpp
    block/panel_gram_gpu.cu
    block/panel_product_gpu.cu
    level2/band_product_gpu.cu
    level2/narrow_solve_gpu.cu
    level2/product_gpu.cu
    level2/row_product_gpu.cu
    level2/solve_gpu.cu
    level2/symmetric_product_gpu.cu
    level2/update_gpu.cu
    sparse/algebra/accumulate_gpu.cu
    sparse/csr/block_product_gpu.cu
    sparse/csr/product_gpu.cu
    sparse/csr5/product_gpu.cu
    sparse/padded/product_gpu.cu)

add_library(krylite SHARED
    ${portable_sources}
    runtime/check.cpp
    runtime/context_cpu.cpp
    runtime/host.cpp
    runtime/memory.cpp
    runtime/operand.cpp
    runtime/queue.cpp
    runtime/sort_cpu.cpp
    transfer/block_cyclic.cpp
    transfer/copy.cpp
    transfer/local_copy_cpu.cpp
    transfer/nest.cpp
    block/elementwise.cpp
    block/halo.cpp
    block/panels_cpu.cpp
    block/reductions.cpp
    block/selection.cpp
    block/tall_skinny.cpp
    level2/level2.cpp
    level2/matrix_view.cpp
    level2/product_cpu.cpp
    level2/solve_cpu.cpp
    level2/update_cpu.cpp
    sparse/dense_operator.cpp
    sparse/matrix_free.cpp
    sparse/multiply.cpp
    sparse/sparse.cpp
    sparse/transposed.cpp
    sparse/algebra/accumulate_cpu.cpp
    sparse/algebra/algebra.cpp
    sparse/csr/convert.cpp
    sparse/csr/csr.cpp
    sparse/csr/product_cpu.cpp
    sparse/csr5/csr5.cpp
    sparse/csr5/product_cpu.cpp
    sparse/padded/padded.cpp
    sparse/padded/product_cpu.cpp
    solvers/solve.cpp
    io/generate.cpp
    io/market_entries.cpp
    io/market_format.cpp
    io/market_read.cpp
    io/market_write.cpp
    io/text_input.cpp
    io/text_output.cpp
    io/tokens.cpp)
add_library(krylite::krylite ALIAS krylite)

# What the library's own sources need, in either language.
add_library(krylite_internal INTERFACE)
target_include_directories(krylite_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(krylite_internal INTERFACE KRYLITE_HAS_CUDA=$<BOOL:${KRYLITE_CUDA}>)
target_link_libraries(krylite_internal INTERFACE fmt::fmt OpenMP::OpenMP_CXX ZLIB::ZLIB)

target_link_libraries(krylite PRIVATE krylite_internal)
target_include_directories(krylite PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(krylite PUBLIC cxx_std_20)
target_compile_options(krylite PRIVATE -fno-semantic-interposition
                       -Wno-psabi)  # vector types pass only between inline functions
target_link_options(krylite PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(krylite PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(KRYLITE_CUDA)
  list(TRANSFORM portable_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(TRANSFORM gpu_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  add_subdirectory(${PROJECT_SOURCE_DIR}/cmake/gpu gpu)
  target_link_libraries(krylite PRIVATE krylite_gpu CUDA::cudart_static)
else()
  target_sources(krylite PRIVATE runtime/context_no_gpu.cpp)
endif()
