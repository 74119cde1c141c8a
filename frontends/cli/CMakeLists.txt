add_executable(krylite_cli info.cpp main.cpp matrix_source.cpp multiply.cpp report.cpp solve.cpp)
set_target_properties(krylite_cli PROPERTIES OUTPUT_NAME krylite)
target_compile_definitions(krylite_cli PRIVATE KRYLITE_VERSION="${PROJECT_VERSION}")
target_link_libraries(krylite_cli PRIVATE
    krylite::krylite fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS krylite_cli)
