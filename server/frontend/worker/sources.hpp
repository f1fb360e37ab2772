#pragma once

#include <deque>
#include <map>
#include <set>

#include "frontend/compilation.hpp"
#include "frontend/include_search.hpp"
#include "frontend/messages.hpp"
#include "frontend/tokens.hpp"

namespace shadergauge {

/// Starts the names that compilers get in place of those that they would refuse.
constexpr std::string_view renamed_prefix = "legacy_";

struct Insertion {
  size_t offset = 0;
  size_t size = 0;
};

struct SourceFile {
  size_t index = 0;
  fs::path path;
  std::string text;  ///< Lines end in LF, the last one too.
  std::vector<Token> tokens;
  /// What compilers get: the same lines, without `#line` (so that every position is a real one),
  /// `#pragma once` and `#version`, which are handled here.
  std::string prepared;
  std::vector<Insertion> insertions;  ///< What has made `prepared` longer than `text`, in the order of making.
  std::string version;                ///< What follows `#version`.
  bool include_once = false;
  std::optional<Location> included_at;  ///< The directive in the shader itself that first led here.

  /// Compilers know files by these names, which need no quoting and hold no colon.
  std::string alias() const { return "@" + std::to_string(index); }
  Location location_of(std::string_view part_of_text, int line) const;
  Location location_of(const Token& token) const { return location_of(token.text, token.line); }
};

/// The shader and the files that it includes, each read once.
class Sources {
 public:
  explicit Sources(const CompileRequest& request);

  const SourceFile& shader() const { return files_.front(); }
  const std::deque<SourceFile>& files() const { return files_; }
  const SourceFile* find(std::string_view alias) const;

  /// Puts a prefix on a word in what compilers get, in the files read so far. Returns whether it was there.
  bool rename(std::string_view name);

  /// Forgets which files have been included. Call it before each run of a preprocessor.
  void start_pass();
  /// The file for an `#include` at a depth from 1, or null if `#pragma once` leaves it out. Throws Error.
  const SourceFile* include(std::string_view name, IncludeStyle style, size_t depth);
  /// Finds and reads a file with no regard to `#pragma once`. `includers` starts with the shader. Throws Error.
  const SourceFile& resolve(std::string_view name, IncludeStyle style, const std::vector<const SourceFile*>& includers);

  /// A message as a diagnostic on the offending token. One in a header is repeated on the shader's `#include`.
  std::vector<Diagnostic> locate(CompilerMessage message, const Location& fallback) const;

  std::vector<Dependency> dependencies() const;
  bool an_include_failed() const { return an_include_failed_; }

 private:
  SourceFile& add(fs::path path, std::string_view text);

  const CompileRequest& request_;
  std::deque<SourceFile> files_;
  std::map<std::string, std::string> digests_;
  std::vector<const SourceFile*> stack_;
  std::set<size_t> included_;
  size_t inclusions_ = 0;
  bool an_include_failed_ = false;
};

}  // namespace shadergauge
