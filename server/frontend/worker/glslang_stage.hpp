#pragma once

#include <glslang/Public/ShaderLang.h>

#include "model/stage.hpp"

namespace shadergauge {

inline EShLanguage glslang_stage(Stage stage) {
  using enum Stage;
  return *value_for<EShLanguage>(stage, {{vert, EShLangVertex},
                                         {tesc, EShLangTessControl},
                                         {tese, EShLangTessEvaluation},
                                         {geom, EShLangGeometry},
                                         {frag, EShLangFragment},
                                         {comp, EShLangCompute},
                                         {task, EShLangTask},
                                         {mesh, EShLangMesh},
                                         {rgen, EShLangRayGen},
                                         {rint, EShLangIntersect},
                                         {rahit, EShLangAnyHit},
                                         {rchit, EShLangClosestHit},
                                         {rmiss, EShLangMiss},
                                         {rcall, EShLangCallable}});
}

}  // namespace shadergauge
