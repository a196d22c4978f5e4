# The C libraries, compiled from their sources so that they build for WebAssembly too.

function(terrane_library target name include)
  set(folder "${TERRANE_${name}_DIR}")
  if(NOT EXISTS "${folder}")
    message(FATAL_ERROR "Set TERRANE_${name}_DIR to that library's sources, or build with `npm run build`.")
  endif()
  list(TRANSFORM ARGN PREPEND "${folder}/")
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} SYSTEM PUBLIC "${folder}/${include}")
  target_compile_options(${target} PRIVATE -w)
endfunction()

terrane_library(zlib ZLIB . adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c
                zutil.c)
# Its CRC takes 8 bytes a step, with tables that are made on first use: stored, they are 9 KB that do not compress.
target_compile_definitions(zlib PRIVATE NO_GZIP DYNAMIC_CRC_TABLE Z_TESTN=1 Z_TESTW=8)

terrane_library(spng LIBSPNG spng spng/spng.c)
target_compile_definitions(spng PUBLIC SPNG_STATIC PRIVATE SPNG_DISABLE_OPT)
target_link_libraries(spng PRIVATE zlib)

terrane_library(cjson CJSON . cJSON.c)

# Only the tests use it, to check the core's inflater.
if(NOT EMSCRIPTEN)
  terrane_library(deflate LIBDEFLATE . lib/deflate_decompress.c lib/utils.c lib/x86/cpu_features.c)
endif()

set(webp_decoder alpha_dec buffer_dec frame_dec io_dec quant_dec tree_dec vp8_dec vp8l_dec webp_dec)
set(webp_signal alpha_processing cpu dec dec_clip_tables filters lossless rescaler upsampling yuv)
set(webp_utilities bit_reader_utils color_cache_utils huffman_utils palette quant_levels_dec_utils random_utils
                   rescaler_utils thread_utils utils)
list(TRANSFORM webp_decoder REPLACE ".+" "src/dec/\\0.c")
list(TRANSFORM webp_signal REPLACE ".+" "src/dsp/\\0.c")
list(TRANSFORM webp_utilities REPLACE ".+" "src/utils/\\0.c")
terrane_library(webp LIBWEBP src ${webp_decoder} ${webp_signal} ${webp_utilities})
# With an empty config.h it uses its plain C on every processor.
file(CONFIGURE OUTPUT webp/src/webp/config.h CONTENT "")
target_include_directories(webp PRIVATE "${TERRANE_LIBWEBP_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/webp")
target_compile_definitions(webp PRIVATE HAVE_CONFIG_H NDEBUG WEBP_REDUCE_SIZE WEBP_REDUCE_CSP)

# WebPEncode refers to the lossy coder too. Only a module that calls it links any of this.
set(webp_encoder alpha analysis backward_references backward_references_cost config cost filter frame histogram iterator
                 near_lossless picture picture_csp picture_psnr picture_rescale picture_tools predictor quant syntax token
                 tree vp8l webp)
list(TRANSFORM webp_encoder REPLACE ".+" "src/enc/\\0_enc.c")
list(APPEND webp_encoder src/dsp/cost.c src/dsp/enc.c src/dsp/lossless_enc.c src/dsp/ssim.c src/utils/bit_writer_utils.c
     src/utils/filters_utils.c src/utils/huffman_encode_utils.c src/utils/quant_levels_utils.c sharpyuv/sharpyuv.c
     sharpyuv/sharpyuv_cpu.c sharpyuv/sharpyuv_csp.c sharpyuv/sharpyuv_dsp.c sharpyuv/sharpyuv_gamma.c)
list(TRANSFORM webp_encoder PREPEND "${TERRANE_LIBWEBP_DIR}/")
target_sources(webp PRIVATE ${webp_encoder})

set(exr_sources attributes base channel_list chunk coding context decoding encoding float_vector internal_b44
                internal_b44_table internal_dwa internal_huf internal_piz internal_pxr24 internal_rle internal_structs
                internal_zip memory opaque pack parse_header part part_attr preview std_attr string string_vector unpack
                validation write_header)
list(TRANSFORM exr_sources REPLACE ".+" "src/lib/OpenEXRCore/\\0.c")
terrane_library(exr OPENEXR src/lib/OpenEXRCore ${exr_sources})
# With nothing configured it has no threads, and converts half floats itself.
foreach(header IlmThreadConfig ImathConfig OpenEXRConfig OpenEXRConfigInternal)
  file(CONFIGURE OUTPUT exr/${header}.h CONTENT "")
endforeach()
target_include_directories(exr SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/exr")
target_compile_definitions(exr PUBLIC OPENEXR_EXPORT= PRIVATE OPENEXR_VERSION_MAJOR=3 OPENEXR_VERSION_MINOR=1
                                                              OPENEXR_VERSION_PATCH=13)
target_link_libraries(exr PRIVATE zlib)

set(jpeg_decoder jcomapi jdapimin jdapistd jdatasrc jdcoefct jdcolor jddctmgr jdhuff jdinput jdmainct jdmarker jdmaster
                 jdmerge jdphuff jdpostct jdsample jerror jidctflt jidctfst jidctint jidctred jmemmgr jmemnobs jquant1
                 jquant2 jsimd_none jutils)
list(TRANSFORM jpeg_decoder APPEND .c)
terrane_library(jpeg LIBJPEG_TURBO . ${jpeg_decoder})
function(configure_jpeg)
  set(JPEG_LIB_VERSION 62)
  set(BITS_IN_JSAMPLE 8)
  set(MEM_SRCDST_SUPPORTED 1)
  set(INLINE inline)
  set(SIZE_T __SIZEOF_SIZE_T__)
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file("${TERRANE_LIBJPEG_TURBO_DIR}/${header}.in" jpeg/${header})
  endforeach()
endfunction()
configure_jpeg()
target_include_directories(jpeg SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/jpeg")
target_compile_definitions(jpeg PRIVATE NO_GETENV NO_PUTENV)

terrane_library(stb LIBSTB . stb_image.h)
set_source_files_properties("${TERRANE_LIBSTB_DIR}/stb_image.h" PROPERTIES LANGUAGE C COMPILE_OPTIONS -xc)
target_compile_definitions(stb PRIVATE STB_IMAGE_IMPLEMENTATION STBI_ONLY_BMP STBI_ONLY_TGA STBI_NO_STDIO STBI_NO_LINEAR
                                       NDEBUG)

terrane_library(zstd LIBZSTD lib lib/common/entropy_common.c lib/common/error_private.c lib/common/fse_decompress.c
                lib/common/xxhash.c lib/common/zstd_common.c lib/decompress/huf_decompress.c lib/decompress/zstd_ddict.c
                lib/decompress/zstd_decompress.c lib/decompress/zstd_decompress_block.c)
# One decoder of sequences and one of literals are a third of the size, and as fast on blocks that fit in the cache.
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM DYNAMIC_BMI2=0 ZSTD_TRACE=0 ZSTD_STRIP_ERROR_STRINGS
                                        ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT HUF_FORCE_DECOMPRESS_X1)

terrane_library(cgltf MESHOPTIMIZER extern extern/cgltf.h)
set_source_files_properties("${TERRANE_MESHOPTIMIZER_DIR}/extern/cgltf.h" PROPERTIES LANGUAGE C COMPILE_OPTIONS -xc)
target_compile_definitions(cgltf PRIVATE CGLTF_IMPLEMENTATION NDEBUG)

# These are C++, so the core does not link them. The shims of blocks.wasm and model.wasm hand them over.
if(EMSCRIPTEN)
  enable_language(CXX)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
  set(lerc_sources BitMask BitStuffer2 Huffman Lerc Lerc2 Lerc_c_api_impl RLE fpl_Compression fpl_EsriHuffman fpl_Lerc2Ext
                   fpl_Predictor fpl_UnitTypes Lerc1Decode/BitStuffer Lerc1Decode/CntZImage)
  list(TRANSFORM lerc_sources REPLACE ".+" "src/LercLib/\\0.cpp")
  terrane_library(lerc LERC src/LercLib/include ${lerc_sources})
  target_compile_definitions(lerc PUBLIC LERC_STATIC)
  target_compile_options(lerc PRIVATE -Os)
  terrane_library(meshoptimizer MESHOPTIMIZER src src/indexcodec.cpp src/simplifier.cpp src/vertexcodec.cpp
                  src/vertexfilter.cpp)
  target_compile_options(meshoptimizer PRIVATE -O2 -fno-exceptions)
endif()

if(TERRANE_SANITIZE)
  # They shift and overflow signed numbers on damaged files. What they do to memory is still checked.
  foreach(codec cgltf exr jpeg stb)
    target_compile_options(${codec} PRIVATE -fno-sanitize=undefined,float-cast-overflow)
  endforeach()
endif()

if(EMSCRIPTEN)
  foreach(codec exr jpeg spng stb webp zlib zstd)
    target_compile_options(${codec} PRIVATE -O2)
  endforeach()
  target_compile_options(cjson PRIVATE -Oz)
  target_compile_options(cgltf PRIVATE -Oz)
  # libspng's time goes into zlib. Optimised with its one caller, it loses the gamma correction that is never asked for,
  # and with that libm's tables.
  target_compile_options(spng PRIVATE -Os -flto)
  set_source_files_properties(src/image/png_libspng.c PROPERTIES COMPILE_OPTIONS -flto)
  # Lossy WebP cannot hold heights, and is read with a warning, so its decoder is no hot path.
  set(cold_webp dec/alpha_dec dec/frame_dec dec/quant_dec dec/tree_dec dec/vp8_dec dsp/alpha_processing dsp/dec dsp/filters
                dsp/upsampling dsp/yuv utils/quant_levels_dec_utils)
  list(TRANSFORM cold_webp REPLACE ".+" "${TERRANE_LIBWEBP_DIR}/src/\\0.c")
  set_source_files_properties(${cold_webp} PROPERTIES COMPILE_OPTIONS -Oz)
  # Heights are lossless, so only that coder is worth the size of its vector code, which Emscripten takes from SSE to WebAssembly's.
  set(webp_vectors cpu lossless lossless_sse2 lossless_sse41 lossless_enc lossless_enc_sse2 lossless_enc_sse41)
  list(TRANSFORM webp_vectors REPLACE ".+" "${TERRANE_LIBWEBP_DIR}/src/dsp/\\0.c")
  target_sources(webp PRIVATE ${webp_vectors})
  set_source_files_properties(${webp_vectors} PROPERTIES COMPILE_OPTIONS -msse4.1
                              COMPILE_DEFINITIONS "EMSCRIPTEN;WEBP_HAVE_SSE2;WEBP_HAVE_SSE41")
  # Compiled as one, so that the bit reader is inlined into the loop over the pixels.
  set_target_properties(webp PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${TERRANE_LIBWEBP_DIR}/src/dec/vp8l_dec.c ${TERRANE_LIBWEBP_DIR}/src/utils/bit_reader_utils.c
                              PROPERTIES UNITY_GROUP lossless)
endif()
