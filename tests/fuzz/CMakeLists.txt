# Each NAME.fuzz.c is one libFuzzer target. targets.js gives it its seeds.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
list(APPEND support_sources ../native/support/check.c ../native/support/inputs.c ../native/support/pngs.c)
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_include_directories(fuzz_support PUBLIC . ../native "${PROJECT_SOURCE_DIR}/src")
target_compile_options(fuzz_support PUBLIC ${warnings})
target_link_libraries(fuzz_support PUBLIC terrane_core spng zlib deflate m)

# Nearly all of reading a WebP is the library's work, so the fuzzer must see its branches too.
if(TERRANE_FUZZ)
  target_compile_options(webp PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  # Damaged lossy coefficients overflow its inverse transform, whose results are only clamped into pixels.
  set_source_files_properties("${TERRANE_LIBWEBP_DIR}/src/dsp/dec.c" TARGET_DIRECTORY webp
                              PROPERTIES COMPILE_OPTIONS -fwrapv)
endif()

# In the native build they are only listed, for the linter and for editors.
file(GLOB target_sources CONFIGURE_DEPENDS *.fuzz.c)
foreach(source ${target_sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz_${name} "${source}")
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support -fsanitize=fuzzer)
  if(NOT TERRANE_FUZZ)
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
