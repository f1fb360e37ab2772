#pragma once

// From a file in each language to its units.

#include "frontend/file_names.hpp"
#include "frontend/worker/unit.hpp"

namespace shadergauge {

/// A source file whose language is settled.
struct SourceInput {
  const CompileRequest& request;
  Sources& sources;
  NameHints hints;
  std::optional<Stage> stated_stage;  ///< By the configuration or `#pragma shader_stage`.
  fs::path dxc;                       ///< Empty if there is none.
};

CompiledUnit compile_glsl(const SourceInput& input);
std::vector<CompiledUnit> compile_hlsl(const SourceInput& input);
std::vector<CompiledUnit> read_spirv_file(const CompileRequest& request);

/// Where a function's name stands in the shader, or else the `#include` that brings it in.
std::optional<Location> find_entry_location(const Sources& sources, std::string_view name);
void skip_as_header(CompiledUnit& unit);
void refuse_unknown_stage(CompiledUnit& unit);
void refuse_missing_entry(CompiledUnit& unit, const std::vector<std::string>& existing);

/// Everything that the worker does for one request.
Compilation compile(CompileRequest request, const fs::path& dxc);

}  // namespace shadergauge
