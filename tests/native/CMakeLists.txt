# Each NAME.test.c is one program and one test, whose title is its opening comment. To add a test, add such a file.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_compile_options(test_support PUBLIC ${warnings})
target_link_libraries(test_support PUBLIC terrane_core spng zlib m)

file(GLOB test_sources CONFIGURE_DEPENDS *.test.c)
foreach(source ${test_sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# golden.test.js compares what these print with the golden hashes.
file(GLOB golden_sources CONFIGURE_DEPENDS ../golden/*.c)
foreach(source ${golden_sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(golden_${name} "${source}")
  target_link_libraries(golden_${name} PRIVATE test_support)
endforeach()

# libspng and zlib call malloc themselves. Apple's linker cannot put a test in between.
if(NOT APPLE)
  target_link_options(library_memory PRIVATE "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc")
  target_compile_definitions(library_memory PRIVATE WRAPS_MALLOC)
endif()

# same-bytes.test.js compares what this prints with the WebAssembly build's results.
add_executable(fingerprints fingerprints.c)
target_link_libraries(fingerprints PRIVATE test_support)

# And soil-ledger.test.js what this prints.
add_executable(soil_fingerprints soil_fingerprints.c)
target_link_libraries(soil_fingerprints PRIVATE test_support)
