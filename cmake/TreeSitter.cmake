# tree-sitter and its grammars come from npm, pinned by a lock file: Debian 12's runtime is too old for them.
set(grammars ${PROJECT_SOURCE_DIR}/server/syntax/grammars)
set(modules ${grammars}/node_modules)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${grammars}/package-lock.json)
if(${grammars}/package-lock.json IS_NEWER_THAN ${modules}/.package-lock.json)
  find_program(NPM_PROGRAM npm REQUIRED)
  execute_process(COMMAND ${NPM_PROGRAM} ci --no-audit --no-fund WORKING_DIRECTORY ${grammars}
    COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${modules}/.package-lock.json)
endif()

set(runtime ${modules}/tree-sitter/vendor/tree-sitter/lib)
add_library(tree_sitter STATIC ${runtime}/src/lib.c ${modules}/tree-sitter-glsl/src/parser.c
  ${modules}/tree-sitter-slang/src/parser.c ${modules}/tree-sitter-slang/src/scanner.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include)
set_source_files_properties(${runtime}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${runtime}/src COMPILE_OPTIONS -O2)
target_compile_options(tree_sitter PRIVATE -w)
