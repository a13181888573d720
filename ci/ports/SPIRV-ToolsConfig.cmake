# Stands in for the package of SPIRV-Tools, of which windows.sh builds one library.
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)
add_library(SPIRV-Tools-static STATIC IMPORTED)
set_target_properties(SPIRV-Tools-static PROPERTIES IMPORTED_LOCATION ${SPIRV_TOOLS_LIBRARY})
