#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/pressure.hpp"
#include "frontend/sources.hpp"
#include "model/diagnostic.hpp"

namespace shadergauge {

/// Makes a place safe for the markup that a sentence will stand in.
using Escape = std::string (*)(std::string_view);

/// A result's register pressure, with the names of its files and variables.
struct Explanation {
  std::string unavailable;  ///< One sentence on why there is none, and how to get it.
  Pressure pressure;
  std::shared_ptr<const Sources> sources;

  bool is_available() const { return unavailable.empty(); }
  std::optional<int> index_of(const std::string& file) const;
  Location location_of(const SourceLine& at) const {
    return {sources->files.at(static_cast<size_t>(at.file)).path, std::max(at.line, 1)};
  }

  /// A sentence on how far the figures by line are from the compiler's own. Empty if they agree.
  std::string caveat() const;
  /// The few largest that a source line made.
  std::vector<Holder> main_holders() const;
  /// "line 10", or "noise.glsl:3" if that is not the file being read.
  std::string describe_line(const SourceLine& at, const std::string& reading) const;
  /// "48 from `taps` (line 10)".
  std::string describe_holder(const Holder& holder, const std::string& reading, Escape escape = nullptr) const;
  /// "58 VGPRs live here: 48 from `taps` (line 10), 4 from `sum` (line 11)".
  std::string describe_peak(std::string_view register_word, const std::string& reading, Escape escape = nullptr) const;
};

}  // namespace shadergauge
