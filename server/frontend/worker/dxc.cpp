#include "frontend/worker/dxc.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/spirv/words.hpp"
#include "system/error.hpp"
#include "system/host.hpp"
#include "system/limits.hpp"
#include "system/scratch.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

/// Each copy's name, and the alias of the file that it stands for.
using Aliases = std::map<std::string, std::string>;

constexpr const char* output_name = "out.spv";

std::string copy_name(const SourceFile& file) {
  return fmt::format("source{}.hlsl", file.index);
}

/// An include that is not found stays as it is: it may be in a branch that the preprocessor leaves out.
std::string with_includes_renamed(Sources& sources, const SourceFile& file) {
  const std::vector<Token> tokens = tokenize(file.prepared);
  std::vector<const SourceFile*> includers{&sources.shader()};
  if (&file != &sources.shader()) {
    includers.push_back(&file);
  }
  std::string text;
  const char* copied = file.prepared.data();
  for (const Tokens directive : directives_of(tokens)) {
    const std::string_view name = included_name(directive);
    if (name.empty() || sources.files().size() > limits::inclusions) {
      continue;
    }
    try {
      const auto style = directive[2] == "<" ? IncludeStyle::angle_brackets : IncludeStyle::quotes;
      const std::string copy = copy_name(sources.resolve(name, style, includers));
      text.append(copied, name.data() - 1).append("\"" + copy + "\"");
      copied = name.data() + name.size() + 1;
    } catch (const Error&) {
      continue;
    }
  }
  text.append(copied, file.prepared.data() + file.prepared.size());
  return file.include_once ? text + "#pragma once\n" : text;
}

Aliases write_copies(Sources& sources, const fs::path& folder) {
  Aliases aliases;
  // The list grows as includes are found.
  while (aliases.size() < sources.files().size()) {
    const SourceFile& file = sources.files()[aliases.size()];
    write_file(folder / copy_name(file), with_includes_renamed(sources, file));
    aliases[copy_name(file)] = file.alias();
  }
  return aliases;
}

std::vector<std::string> arguments_for(const SourceInput& input, bool sixteen_bit_types, const CompiledUnit& unit) {
  constexpr std::array profiles{"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms"};
  const bool is_library = is_ray_tracing(*unit.stage);
  std::vector<std::string> arguments{
      input.dxc.string(),
      "-spirv",
      "-T",
      fmt::format("{}_6_6", is_library ? "lib" : profiles.at(static_cast<size_t>(*unit.stage))),
      "-fspv-target-env=vulkan1.2",
      "-fspv-debug=line",
      "-Fo",
      output_name};
  if (!is_library) {
    arguments.insert(arguments.end(), {"-E", unit.entry});
  }
  if (sixteen_bit_types) {
    arguments.emplace_back("-enable-16bit-types");
  }
  for (const auto& [name, value] : input.request.options.defines) {
    arguments.insert(arguments.end(), {"-D", name + "=" + value});
  }
  arguments.push_back(copy_name(input.sources.shader()));
  return arguments;
}

/// It prints "libdxcompiler.so: 1.8(dev;4662-416fab6b)" or the like.
std::string name_and_version(const fs::path& program) {
  const ProgramOutput answer = run_program({{program.string(), "--version"}, whole_environment(), {}});
  std::string_view text = answer.output;
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  text = text.substr(0, text.find_first_not_of("0123456789."));
  return answer.status.succeeded() && !text.empty() ? fmt::format("DXC {}", text) : "DXC";
}

std::vector<CompilerMessage> messages_in(const ProgramOutput& run, const Aliases& aliases) {
  std::vector<CompilerMessage> messages = parse_dxc_log(decode_text(run.output));
  for (CompilerMessage& message : messages) {
    const auto alias = aliases.find(fs::path(message.file).filename().string());
    message.file = alias == aliases.end() ? "" : alias->second;
  }
  return messages;
}

/// Only an error with a place in the source is the shader's own.
void report_failure(CompiledUnit& unit, const Sources& sources, const ExitStatus& status,
                    const std::vector<CompilerMessage>& messages) {
  const auto error = std::ranges::find(messages, Severity::error, &CompilerMessage::severity);
  if (error == messages.end() || status.signal != 0) {
    throw Error(status.describe());
  }
  if (contains(error->text, "unimplemented") || contains(error->text, "SPIR-V")) {
    refuse_at(unit, sources, *error, fmt::format("{} cannot compile this for Vulkan: {}", unit.frontend, error->text));
  } else if (error->file.empty()) {
    throw Error("failed: " + error->text);
  } else {
    add_messages(unit, sources, messages);
  }
}

/// A library holds all the ray-tracing shaders of its file.
SpirV read_module(const fs::path& path, const std::string& entry) try {
  const SpirV module = spirv_from_bytes(read_file(path, limits::child_reply_bytes));
  for (const SpirVEntry& found : entry_points_of(module)) {
    if (found.name == entry) {
      return keep_one_entry_point(module, found.ordinal);
    }
  }
  throw Error(fmt::format("there is no entry point '{}' in it", entry));
} catch (const Error& error) {
  throw Error(is_file(path) ? fmt::format("wrote a module that cannot be used: {}", error.what()) : "wrote no SPIR-V");
}

}  // namespace

void compile_with_dxc(const SourceInput& input, bool sixteen_bit_types, CompiledUnit& unit) try {
  unit.frontend = "DXC";
  if (input.dxc.empty()) {
    throw Error(
        "is the configured front end, but was not found. Put dxc on PATH, or set its path with --dxc or in the "
        "editor.");
  }
  static const std::string version = name_and_version(input.dxc);
  unit.frontend = version;
  const ScratchFolder folder(temporary_folder());
  const Aliases aliases = write_copies(input.sources, folder.path());
  const ProgramOutput run =
      run_program({arguments_for(input, sixteen_bit_types, unit), whole_environment(), folder.path()});
  const std::vector<CompilerMessage> messages = messages_in(run, aliases);
  if (!run.status.succeeded()) {
    report_failure(unit, input.sources, run.status, messages);
    return;
  }
  const SpirV module = read_module(folder.path() / output_name, unit.entry);
  add_messages(unit, input.sources, messages);
  finish_unit(unit, with_files_renamed(module, aliases), input.request);
} catch (const Error& error) {
  refuse(unit, Status::failed, fmt::format("{} {}", unit.frontend, error.what()), DiagnosticCode::analyzer);
}

}  // namespace shadergauge
