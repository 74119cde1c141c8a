find_package(Eigen3 3.4 REQUIRED NO_MODULE)

# The OpenMP build shares krylite's threads. Two pools would spin against each other.
find_path(OPENBLAS_INCLUDE_DIR f77blas.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)
find_library(OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-openmp REQUIRED)

add_executable(krylite-bench algebra_suites.cpp cpu_dense_suite.cpp csr_suites.cpp eigen_peer.cpp
    harness.cpp limits_cpu.cpp main.cpp mkl_peer.cpp)
target_compile_definitions(krylite-bench PRIVATE
    KRYLITE_VERSION="${PROJECT_VERSION}" KRYLITE_HAS_CUDA=$<BOOL:${KRYLITE_CUDA}>
    KRYLITE_HAS_INTERFACES=$<BOOL:${KRYLITE_INTERFACES}>)
target_include_directories(krylite-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)  # the list of types
target_link_libraries(krylite-bench PRIVATE
    krylite::krylite fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json Eigen3::Eigen
    OpenMP::OpenMP_CXX ${OPENBLAS_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(krylite-bench SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})

# A header-only peer gets the instructions that krylite chooses at run time.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(eigen_peer.cpp limits_cpu.cpp PROPERTIES
                              COMPILE_OPTIONS "-mavx2;-mfma")
endif()

if(KRYLITE_CUDA)
  target_sources(krylite-bench PRIVATE
      block_products.cpp block_reductions.cpp block_suites.cpp block_updates.cpp
      cublas.cpp cuda_tools.cpp cusparse_algebra.cpp cusparse_peer.cpp format_suites.cpp fused_suites.cpp
      level2_suites.cpp limits_gpu.cu spmm_suites.cpp transfer_suites.cpp)
  target_link_libraries(krylite-bench PRIVATE CUDA::cublas CUDA::curand CUDA::cusparse CUDA::cudart_static)
endif()

if(KRYLITE_CUDA AND KRYLITE_INTERFACES)
  target_sources(krylite-bench PRIVATE interface_suite.cpp)
  target_link_libraries(krylite-bench PRIVATE krylite::ghost krylite::lama krylite::magma)
endif()
