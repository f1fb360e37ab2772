#pragma once

#include "engine/result.hpp"

namespace shadergauge {

struct AnnotatedLine {
  int number = 0;
  std::string text;                        ///< Printable, with its tabs as spaces.
  const LinePressure* pressure = nullptr;  ///< Null if the line made no code.
  std::string mark;                        ///< "◀ peak", "◀ spills 4 VGPRs".
};

struct AnnotatedFile {
  std::string path;
  std::vector<AnnotatedLine> lines;
};

/// The shader whole, and of each included file the lines that made code. The result must have pressure by line.
std::vector<AnnotatedFile> annotate_source(const Result& result);

}  // namespace shadergauge
