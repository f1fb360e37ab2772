#pragma once

#include <glslang/Public/ShaderLang.h>

#include <array>

#include "model/stage.hpp"

namespace shadergauge {

inline EShLanguage glslang_stage(Stage stage) {
  constexpr std::array stages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
                              EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
                              EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
                              EShLangMiss,     EShLangCallable};
  return stages.at(static_cast<size_t>(stage));
}

}  // namespace shadergauge
