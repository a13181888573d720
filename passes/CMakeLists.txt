find_library(STB_LIBRARY stb REQUIRED)

rainbench_library(passes FOLDERS . harness inputs inputs/codecs PUBLIC rainbench_headless rainbench_reference
                  PRIVATE OpenEXR::OpenEXR ${STB_LIBRARY} nlohmann_json::nlohmann_json)
# embed_shader(NAME SOURCE [FLAG...]) makes NAME.inc when configuring, so that it is there for the linter too.
function(embed_shader name source)
  set(shader ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  execute_process(COMMAND ${GLSLC} --target-env=vulkan1.1 -Werror -mfmt=num ${ARGN} ${shader} -o - OUTPUT_VARIABLE words
                  COMMAND_ERROR_IS_FATAL ANY)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${words}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
endfunction()
foreach(type vec2 vec3 vec4)
  embed_shader(triangle_${type} harness/shaders/triangle.vert -DCOORDINATES=${type})
endforeach()
embed_shader(fill_colour.frag harness/shaders/fill_colour.frag)
embed_shader(fill_depth.frag harness/shaders/fill_depth.frag)
embed_shader(clear_buffer.comp own/run/clear_buffer.comp)
embed_shader(mip_chain.comp own/run/mip_chain.comp)
target_include_directories(rainbench_passes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_package(spirv_cross_core REQUIRED)
rainbench_library(own FOLDERS own own/link own/values own/manifest own/run own/source own/spirv PUBLIC rainbench_passes
                  PRIVATE spirv-cross-core ${SPIRV_TOOLS} nlohmann_json::nlohmann_json)
target_include_directories(rainbench_own PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
rainbench_tests(passes rainbench_own nlohmann_json::nlohmann_json OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS})
if(BUILD_TESTING)
  target_compile_definitions(passes_tests PRIVATE RAINBENCH_TEST_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}/tests/images")
endif()
