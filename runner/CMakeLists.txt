set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(rainbench_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Version.cmake
  BYPRODUCTS ${version_source} VERBATIM)

find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
rainbench_library(runner FOLDERS . gate job output plan porting reproducer rules run worker
  PUBLIC rainbench_bench rainbench_cases rainbench_own rainbench_reports
  PRIVATE nlohmann_json::nlohmann_json ${PCRE2_LIBRARY} ${SPIRV_TOOLS})
target_compile_definitions(rainbench_runner PRIVATE PCRE2_CODE_UNIT_WIDTH=8)
target_sources(rainbench_runner PRIVATE ${version_source})
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set(embedded runner/reproducer/repro.c passes/harness/shaders/triangle.vert passes/own/run/clear_buffer.comp
             passes/own/run/mip_chain.comp)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT texts.cpp DEPENDS ${embedded} reproducer/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=texts.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/reproducer/embed.cmake)
set_source_files_properties(texts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(rainbench_runner PRIVATE texts.cpp)
# Optimising JSON templates would double this folder's compile time, and only a few files loop over pixels or bytes.
target_compile_options(rainbench_runner PRIVATE -O0)
set_source_files_properties(job/render.cpp output/output_folder.cpp porting/check.cpp porting/export.cpp porting/hints.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)

rainbench_tests(runner rainbench_runner)
