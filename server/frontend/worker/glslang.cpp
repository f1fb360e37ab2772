#include "frontend/worker/glslang.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include "frontend/worker/glslang_stage.hpp"
#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

constexpr int default_version = 460;

class Includer final : public glslang::TShader::Includer {
 public:
  explicit Includer(Sources& sources) : sources_(sources) { sources.start_pass(); }

  IncludeResult* includeLocal(const char* name, const char* /*includer*/, size_t depth) override {
    return include(name, IncludeStyle::quotes, depth);
  }
  IncludeResult* includeSystem(const char* name, const char* /*includer*/, size_t depth) override {
    return include(name, IncludeStyle::angle_brackets, depth);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

  /// glslang words a failed include itself, and reports more errors after it. Only the first matters.
  void explain_failure(std::vector<CompilerMessage>& messages) const {
    const auto failure = std::ranges::find(messages, "#include", &CompilerMessage::token);
    if (failure != messages.end() && !failure_.empty()) {
      messages = {{Severity::error, failure->file, failure->line, 0, "", failure_}};
    }
  }

 private:
  IncludeResult* include(const char* name, IncludeStyle style, size_t depth) {
    try {
      if (failure_.empty()) {
        const SourceFile* file = sources_.include(name, style, depth);
        return file == nullptr
                   ? &results_.emplace_back("once", "", 0, nullptr)
                   : &results_.emplace_back(file->alias(), file->prepared.data(), file->prepared.size(), nullptr);
      }
    } catch (const Error& error) {
      failure_ = error.what();
    }
    return nullptr;
  }

  Sources& sources_;
  std::deque<IncludeResult> results_;
  std::string failure_;
};

/// glslang's defaults are below what GPUs offer. The target's own limits are checked by its analyzer.
const TBuiltInResource& generous_limits() {
  static const TBuiltInResource resources = [] {
    glslang::InitializeProcess();
    TBuiltInResource limits = *GetDefaultResources();
    for (int* limit :
         {&limits.maxComputeWorkGroupSizeZ, &limits.maxMeshWorkGroupSizeX_EXT, &limits.maxMeshWorkGroupSizeY_EXT,
          &limits.maxMeshWorkGroupSizeZ_EXT, &limits.maxTaskWorkGroupSizeX_EXT, &limits.maxTaskWorkGroupSizeY_EXT,
          &limits.maxTaskWorkGroupSizeZ_EXT, &limits.maxGeometryOutputVertices}) {
      *limit = 1024;
    }
    limits.maxAtomicCounterBindings = 8;
    limits.maxCombinedTextureImageUnits = 192;
    return limits;
  }();
  return resources;
}

EShMessages message_flags(const GlslangJob& job) {
  unsigned flags = EShMsgSpvRules | EShMsgVulkanRules;
#if GLSLANG_VERSION_MAJOR >= 15
  flags |= EShMsgDisplayErrorColumn;
#endif
  if (job.language == Language::hlsl) {
    flags |= EShMsgReadHlsl | EShMsgHlslOffsets | EShMsgHlslLegalization | EShMsgSuppressWarnings;
    flags |= job.sixteen_bit_types ? EShMsgHlslEnable16BitTypes : EShMsgDefault;
  } else {
    flags |= EShMsgCascadingErrors;
  }
  return static_cast<EShMessages>(flags);
}

/// A glslang shader with the strings that it points to.
class Shader {
 public:
  Shader(const Sources& sources, const GlslangJob& job)
      : texts_{job.prologue.c_str(), sources.shader().prepared.c_str()},
        lengths_{static_cast<int>(job.prologue.size()), static_cast<int>(sources.shader().prepared.size())},
        shader_(glslang_stage(job.stage)) {
    const bool is_hlsl = job.language == Language::hlsl;
    shader_.setStringsWithLengthsAndNames(texts_.data(), lengths_.data(), names_.data(), 2);
    shader_.setEnvInput(is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, glslang_stage(job.stage),
                        glslang::EShClientVulkan, 100);
    // The newest that every analyzer takes. SPIR-V 1.6 would also let a driver pick another wave size.
    shader_.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    // Older releases mark HLSL's buffers in a way that SPIR-V 1.4 dropped.
    const bool has_old_buffers = is_hlsl && GLSLANG_VERSION_MAJOR < 15;
    shader_.setEnvTarget(glslang::EShTargetSpv,
                         has_old_buffers ? glslang::EShTargetSpv_1_3 : glslang::EShTargetSpv_1_5);
#if GLSLANG_VERSION_MAJOR >= 14
    shader_.setSourceFile(names_[1]);
#endif
    shader_.setAutoMapBindings(is_hlsl || !job.strict_vulkan);
    shader_.setAutoMapLocations(is_hlsl || !job.strict_vulkan);
    if (is_hlsl) {
      shader_.setEntryPoint(job.entry.c_str());
    } else if (!job.strict_vulkan) {
      shader_.setEnvInputVulkanRulesRelaxed();
    }
  }

  glslang::TShader* operator->() {
    return &shader_;
  }

 private:
  std::array<const char*, 2> texts_;
  std::array<int, 2> lengths_;
  std::array<const char*, 2> names_{"prologue", "@0"};
  glslang::TShader shader_;
};

}  // namespace

CompilerOutput glslang_compile(Sources& sources, const GlslangJob& job) {
  const TBuiltInResource& limits = generous_limits();
  const EShMessages flags = message_flags(job);
  Includer includer(sources);
  Shader shader(sources, job);
  glslang::TProgram program;
  CompilerOutput output;
  if (shader->parse(&limits, default_version, false, flags, includer)) {
    program.addShader(shader.operator->());
    output.succeeded = program.link(flags) && program.mapIO();
  }
  output.messages = parse_glslang_log(std::string(shader->getInfoLog()) + program.getInfoLog());
  includer.explain_failure(output.messages);
  if (output.succeeded) {
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    options.disableOptimizer = true;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(glslang_stage(job.stage)), output.spirv, &logger, &options);
    // glslang leaves out what it cannot translate and carries on, which would give a figure for some other shader.
    if (const std::string log = logger.getAllMessages();
        contains(log, "Missing functionality") || contains(log, "error:")) {
      output.succeeded = false;
      output.messages = {{.text = "unimplemented in glslang: " + std::string(split_lines(log).front())}};
    }
  }
  return output;
}

CompilerOutput glslang_preprocess(Sources& sources, const GlslangJob& job) {
  const TBuiltInResource& limits = generous_limits();
  Includer includer(sources);
  Shader shader(sources, job);
  CompilerOutput output;
  output.succeeded = shader->preprocess(&limits, default_version, ENoProfile, false, false, message_flags(job),
                                        &output.preprocessed, includer);
  output.messages = parse_glslang_log(shader->getInfoLog());
  includer.explain_failure(output.messages);
  return output;
}

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("glslang {}.{}.{}", version.major, version.minor, version.patch);
}

std::string define_directives(const std::map<std::string, std::string>& defines) {
  std::string text;
  for (const auto& [name, value] : defines) {
    text += fmt::format("#define {} {}\n", name, value);
  }
  return text;
}

}  // namespace shadergauge
