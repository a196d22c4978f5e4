# Builds the core: to WebAssembly modules under Emscripten, and natively as a static library with its tests.
# `npm run build` fetches the C libraries and sets TERRANE_<NAME>_DIR to each one's sources.
cmake_minimum_required(VERSION 3.18)
project(terrane C)

option(TERRANE_SANITIZE "Build natively with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TERRANE_FUZZ "Build the libFuzzer targets, with clang, instead of the native tests" OFF)
option(TERRANE_QUICK "Link the WebAssembly modules without the optimiser" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once instead of twice, which would make results differ between machines.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(EMSCRIPTEN)
  add_compile_options(-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)
elseif(TERRANE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -g -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  # Instrumenting its inlined vector code would take ten times as long.
  set_source_files_properties(src/planet/zoom_octave.c PROPERTIES COMPILE_OPTIONS -fno-inline)
endif()
set(warnings -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla -Wno-missing-field-initializers)

include(wasm-bindings/toolchain/libraries.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
if(TERRANE_FUZZ)
  # No parser reaches these.
  list(FILTER core_sources EXCLUDE REGEX "/src/(noise|planet|nature)/[^/]*$")
endif()
add_library(terrane_core STATIC ${core_sources})
target_include_directories(terrane_core PUBLIC src/include PRIVATE src)
target_compile_options(terrane_core PRIVATE ${warnings})
target_link_libraries(terrane_core PRIVATE spng zlib cjson webp exr jpeg stb zstd cgltf m)

if(EMSCRIPTEN)
  # The core is compiled for speed. Its vectors and its unrolling are written by hand, where they were measured to pay.
  target_compile_options(terrane_core PRIVATE -O2 -fno-vectorize -fno-slp-vectorize
                         "SHELL:-mllvm -unroll-runtime=false" "SHELL:-mllvm -unroll-allow-partial=false")
  # libjpeg reports a failure with longjmp.
  set_source_files_properties(src/picture/jpeg.c PROPERTIES COMPILE_OPTIONS -sSUPPORT_LONGJMP=wasm)
  # These only check and arrange, and never see a sample.
  file(GLOB for_size CONFIGURE_DEPENDS src/descriptor/*.c)
  set_source_files_properties(${for_size} PROPERTIES COMPILE_OPTIONS -Oz)
elseif(TERRANE_FUZZ)
  add_subdirectory(tests/fuzz)
  target_compile_options(terrane_core PRIVATE -fsanitize=fuzzer-no-link)
  # Tracing every lane's comparisons teaches the fuzzer nothing, and takes most of its time.
  foreach(source IN LISTS core_sources)
    file(STRINGS ${source} hot REGEX "base/simd.h|TRN_KERNEL")
    if(hot)
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
    endif()
  endforeach()
else()
  add_subdirectory(tests/fuzz)
  enable_testing()
  add_subdirectory(tests/native)
endif()

# The shims of one folder of exports/. A native build never compiles them, but lists them in compile_commands.json for
# the linter and for editors.
function(terrane_shims folder)
  file(GLOB sources CONFIGURE_DEPENDS wasm-bindings/exports/${folder}/*.c)
  add_library(${folder}_shims OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${folder}_shims PRIVATE wasm-bindings/exports/bridge)
  target_compile_options(${folder}_shims PRIVATE ${warnings} -Oz)
  target_link_libraries(${folder}_shims PRIVATE terrane_core)
endfunction()

# NAME.wasm: the bridge, the shims of exports/NAME/, and as much of the core as they reach.
function(terrane_module name)
  terrane_shims(${name})
  if(NOT EMSCRIPTEN)
    return()
  endif()
  add_executable(${name})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm)
  target_link_libraries(${name} PRIVATE bridge_shims ${name}_shims terrane_core)
  target_link_options(
    ${name} PRIVATE -msimd128 -mbulk-memory --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sINITIAL_MEMORY=2MB -sMAXIMUM_MEMORY=4GB -sTOTAL_STACK=256KB -sFILESYSTEM=0)
  if(TERRANE_QUICK)
    target_link_options(${name} PRIVATE -O1 --profiling-funcs)
  else()
    # Binaryen would otherwise undo TRN_KERNEL wherever a kernel has one caller.
    target_link_options(${name} PRIVATE -O3 -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20)
  endif()
endfunction()

terrane_shims(bridge)
terrane_module(terrane)
terrane_module(soil)
terrane_module(planet)
terrane_module(nature)
terrane_module(validate)
terrane_module(codecs)
terrane_module(openexr)
terrane_module(blocks)
terrane_module(world)
terrane_module(quadtree)
terrane_module(model)
terrane_module(scenery)
terrane_module(adaptive)
if(EMSCRIPTEN)
  target_link_options(codecs PRIVATE -sSUPPORT_LONGJMP=wasm)
  target_link_options(blocks PRIVATE -sSUPPORT_LONGJMP=wasm)
  target_link_libraries(blocks_shims PRIVATE lerc)
  target_link_libraries(blocks PRIVATE lerc)
  target_link_libraries(model_shims PRIVATE meshoptimizer)
  target_link_libraries(model PRIVATE meshoptimizer)
  # For its tables.
  target_link_options(openexr PRIVATE -sINITIAL_MEMORY=4MB)
endif()
