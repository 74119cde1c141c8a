# The GPU half of the library. A source file's language is set per folder, so this folder exists to
# compile the portable sources a second time, as CUDA.
add_library(krylite_gpu OBJECT ${portable_sources} ${gpu_sources})
set_source_files_properties(${portable_sources} PROPERTIES LANGUAGE CUDA)
set_target_properties(krylite_gpu PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(krylite_gpu PRIVATE krylite_internal CUDA::cudart_static)
