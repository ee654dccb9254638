# Generates a field library as part of a CMake build. limbsmith must be on the PATH.
cmake_minimum_required(VERSION 3.16)
project(field_example C ASM)

find_program(LIMBSMITH limbsmith REQUIRED)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/poly1305)
set(sources ${folder}/poly1305.h ${folder}/poly1305.c ${folder}/poly1305.S)

# To ship searched code, commit its limbsmith.json and run `build --from` on it instead.
add_custom_command(
  OUTPUT ${sources}
  COMMAND ${LIMBSMITH} build poly1305 --evals 0 -o ${folder}
  VERBATIM)
add_library(poly1305 STATIC ${sources})
target_include_directories(poly1305 PUBLIC ${folder})

add_executable(example main.c)
target_link_libraries(example poly1305)

enable_testing()
add_test(NAME arithmetic COMMAND example)
add_test(NAME linked_code_is_proved COMMAND ${LIMBSMITH} verify ${folder} --object $<TARGET_FILE:example>)
