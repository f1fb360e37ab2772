#pragma once

// What the engine asks of the front end's worker, and the answer.

#include <map>
#include <optional>

#include "model/diagnostic.hpp"
#include "model/module.hpp"
#include "model/pipeline_options.hpp"
#include "system/launch.hpp"

namespace shadergauge {

enum class HlslCompiler : uint8_t { automatic, glslang, dxc };

/// A configured value that the front end may have to complain of, with the place where it was written.
struct Setting {
  std::string value;
  Location written_at;

  void serialize(auto& archive) { archive(value, written_at); }
};

struct CompileOptions {
  std::optional<Language> language;
  std::optional<Stage> stage;
  std::vector<std::string> entries;  ///< Empty: all that can be found.
  std::vector<std::string> include_dirs;
  std::map<std::string, std::string> include_map;
  std::map<std::string, std::string> defines;
  std::map<std::string, Setting> constants;  ///< Specialization constants, by name or by id.
  bool strict_vulkan = false;
  HlslCompiler hlsl_compiler = HlslCompiler::automatic;
  Method method = Method::current;

  void serialize(auto& archive) {
    archive(language, stage, entries, include_dirs, include_map, defines, constants, strict_vulkan, hlsl_compiler,
            method);
  }
};

/// One variant of one file.
struct CompileRequest {
  std::string path;
  std::string contents;     ///< Decoded text, or the bytes of a SPIR-V file.
  std::string language_id;  ///< The editor's.
  CompileOptions options;
  std::map<std::string, std::string> buffers;  ///< Text that an editor holds, by real path. It wins over the disk.
  bool keep_lines = false;
  bool find_includer = false;  ///< If this is a header, look nearby for a shader that includes it.

  void serialize(auto& archive) { archive(path, contents, language_id, options, buffers, keep_lines, find_includer); }
};

/// A specialization constant that nothing has set.
struct DefaultConstant {
  uint32_t id = 0;
  std::string name;  ///< Empty if it has none.
  std::string value;

  /// What sets it in a configuration.
  std::string key() const { return name.empty() ? std::to_string(id) : name; }
  void serialize(auto& archive) { archive(id, name, value); }
};

/// An entry of `constants` that applied to a unit.
struct ConstantSetting {
  Location written_at;
  bool has_matched = false;

  void serialize(auto& archive) { archive(written_at, has_matched); }
};

struct CompiledUnit {
  Language language = Language::glsl;
  std::optional<Stage> stage;
  std::string entry;
  Location at;  ///< The entry point's name, or the #include that brings it in.
  Status status = Status::ok;
  bool needs_stage = false;  ///< It failed because nothing says which stage it is.
  std::vector<Diagnostic> diagnostics;
  std::string frontend;  ///< "glslang 16.6.0".
  /// Without names or line information, so that editing a comment or renaming a variable leaves it as it was.
  Module module;
  /// The same code with line information, if it was asked for. Its files are named `@N`, N being an index of `files`.
  SpirV spirv_with_lines;
  std::vector<std::string> files;
  std::vector<DefaultConstant> default_constants;
  std::vector<ConstantSetting> constant_settings;

  void serialize(auto& archive) {
    archive(language, stage, entry, at, status, needs_stage, diagnostics, frontend, module, spirv_with_lines, files,
            default_constants, constant_settings);
  }
};

/// A file that was read, or looked for.
struct Dependency {
  std::string path;
  std::string digest;  ///< Of its decoded text. Empty: it was not there.

  void serialize(auto& archive) { archive(path, digest); }
};

struct Compilation {
  std::vector<CompiledUnit> units;
  std::vector<Dependency> dependencies;
  bool is_foreign = false;    ///< The file only has a shader's extension: a C# `.cs`, say.
  bool is_repeatable = true;  ///< The same request and dependencies would give this answer again.
  std::string includer;       ///< See `find_includer`.

  void serialize(auto& archive) { archive(units, dependencies, is_foreign, is_repeatable, includer); }
};

/// `dxc_setting` is the user's path to DXC, or empty to look on PATH.
Launch frontend_launch(const std::string& dxc_setting);

}  // namespace shadergauge
