#include "frontend/worker/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/worker/includer_search.hpp"
#include "system/digest.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

class MissingInclude : public Error {
 public:
  explicit MissingInclude(std::string_view name) : Error(fmt::format("cannot find '{}'", name)) {}
};

std::string_view span_of(Tokens tokens) {
  return {tokens.front().text.data(), tokens.back().text.data() + tokens.back().text.size()};
}

/// HLSL's `0.xxxx`, which glslang would read as the number `0.` and a name.
bool is_swizzled_integer(Tokens tokens, size_t index) {
  const std::string_view swizzle = text_at(tokens, index + 2);
  const auto is_made_of = [](std::string_view text, std::string_view characters) {
    return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
  };
  return text_at(tokens, index + 1) == "." && is_made_of(swizzle, "xr") && text_at(tokens, index - 1) != "." &&
         is_made_of(tokens[index].text, "0123456789");
}

/// Adds the text before each of the ascending offsets in what compilers get.
void insert_at(SourceFile& file, const std::vector<size_t>& offsets, std::string_view addition) {
  std::string start;
  size_t copied = 0;
  for (const size_t offset : offsets) {
    start.append(file.prepared, copied, offset - copied);
    file.insertions.push_back({start.size(), addition.size()});
    start.append(addition);
    copied = offset;
  }
  file.prepared.replace(0, copied, start);
}

void separate_swizzles(SourceFile& file) {
  std::vector<size_t> dots;
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (is_swizzled_integer(file.tokens, index)) {
      dots.push_back(static_cast<size_t>(file.tokens[index + 1].text.data() - file.text.data()));
    }
  }
  insert_at(file, dots, " ");
}

/// `unsigned int` becomes `uint`, in the same columns.
void join_unsigned(SourceFile& file) {
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    const std::string_view word = file.tokens[index].text;
    const std::string_view type = text_at(file.tokens, index + 1);
    if (word == "unsigned" && is_one_of(type, "int int2 int3 int4") &&
        file.tokens[index].line == file.tokens[index + 1].line) {
      file.prepared.replace(word.data() - file.text.data(), word.size(), word.size(), ' ');
      file.prepared[type.data() - file.text.data() - 1] = 'u';
    }
  }
}

void prepare(SourceFile& file) {
  file.prepared = file.text;
  join_unsigned(file);
  for (const Tokens directive : directives_of(file.tokens)) {
    const std::string_view name = text_at(directive, 1);
    const std::string_view argument = text_at(directive, 2);
    const bool is_once = name == "pragma" && argument == "once";
    const bool is_version = name == "version" && parse_number(argument);
    const bool enables_includes =
        name == "extension" && is_one_of(argument, "GL_ARB_shading_language_include GL_GOOGLE_include_directive");
    file.include_once = file.include_once || is_once;
    if (is_version && file.version.empty()) {
      file.version = fmt::format("{} {}", argument, text_at(directive, 3));
    }
    if (is_once || is_version || enables_includes || name == "line") {
      const std::string_view span = span_of(directive);
      const auto start = file.prepared.begin() + (span.data() - file.text.data());
      std::replace_if(
          start, start + std::ssize(span), [](char character) { return character != '\n'; }, ' ');
    }
  }
}

std::optional<Location> find_directive(const SourceFile& file, std::string_view name) {
  for (const Tokens directive : directives_of(file.tokens)) {
    if (const std::string_view written = included_name(directive); written == name) {
      return file.location_of(written, directive.front().line);
    }
  }
  return std::nullopt;
}

/// The offset in the file's text of a compiler's column, which counts from 1 on the line that starts at `line_start`.
std::ptrdiff_t written_offset(const SourceFile& file, size_t line_start, int column) {
  for (const auto& [at, size] : file.insertions) {
    line_start += at < line_start ? size : 0;
  }
  size_t offset = line_start + static_cast<size_t>(std::max(column, 1) - 1);
  for (auto insertion = file.insertions.rbegin(); insertion != file.insertions.rend(); ++insertion) {
    offset -= offset > insertion->offset ? std::min(offset - insertion->offset, insertion->size) : 0;
  }
  return static_cast<std::ptrdiff_t>(offset);
}

/// The token without the prefix of a renaming, unless the author wrote that.
std::string written_token(const SourceFile& file, const std::string& token) {
  const bool is_renamed = token.starts_with(renamed_prefix) && !has_any(file.tokens, token);
  return token.substr(is_renamed ? renamed_prefix.size() : 0);
}

/// Compilers point at a token's start, at its end, or just past it, so the token that the message names counts first.
Location place_in(const SourceFile& file, const CompilerMessage& message) {
  const auto first = std::ranges::lower_bound(file.tokens, message.line, {}, &Token::line);
  const Tokens tokens(first, std::ranges::upper_bound(file.tokens, message.line, {}, &Token::line));
  if (tokens.empty()) {
    // The end of the file, where a brace is missing: the last token is the nearest thing to underline.
    return first == file.tokens.begin() ? Location{file.path.string()} : file.location_of(*std::prev(first));
  }
  if (const std::string_view name = included_name(tokens); !name.empty()) {
    return file.location_of(name, message.line);
  }
  const size_t line_start = file.text.rfind('\n', tokens.front().text.data() - file.text.data()) + 1;
  const std::ptrdiff_t offset = written_offset(file, line_start, message.column);
  const auto distance = [&](const Token& token) {
    const auto start = token.text.data() - file.text.data();
    const auto end = start + std::ssize(token.text) - 1;
    const auto gap = std::max({start - offset, offset - end, std::ptrdiff_t{0}});
    return std::pair(token != message.token, gap);
  };
  const Token& nearest = *std::ranges::min_element(tokens, {}, distance);
  if (nearest == message.token || message.column > 0) {
    return file.location_of(nearest);
  }
  return file.location_of(span_of(tokens), message.line);
}

}  // namespace

Location SourceFile::location_of(std::string_view part_of_text, int line) const {
  const std::string_view before(text.data(), part_of_text.data());
  const size_t column = count_characters(before.substr(before.rfind('\n') + 1)) + 1;
  return {path.string(), line, static_cast<int>(column), static_cast<int>(count_characters(part_of_text))};
}

Sources::Sources(const CompileRequest& request) : request_(request) {
  add(request.path, request.contents);
  start_pass();
}

SourceFile& Sources::add(fs::path path, std::string_view text) {
  SourceFile& file = files_.emplace_back();
  file.index = files_.size() - 1;
  file.path = std::move(path);
  file.text = replace_all(replace_all(std::string(text), "\r\n", "\n"), "\r", "\n") + "\n";
  file.tokens = tokenize(file.text);
  prepare(file);
  separate_swizzles(file);
  return file;
}

const SourceFile* Sources::find(std::string_view alias) const {
  if (!alias.starts_with('@')) {
    return nullptr;
  }
  alias.remove_prefix(1);
  const auto index = take_integer(alias);
  return index && static_cast<size_t>(*index) < files_.size() ? &files_[static_cast<size_t>(*index)] : nullptr;
}

bool Sources::rename(std::string_view name) {
  bool was_found = false;
  for (SourceFile& file : files_) {
    std::vector<size_t> uses;
    for (const Token& token : tokenize(file.prepared)) {
      if (token == name) {
        uses.push_back(static_cast<size_t>(token.text.data() - file.prepared.data()));
      }
    }
    insert_at(file, uses, renamed_prefix);
    was_found = was_found || !uses.empty();
  }
  return was_found;
}

void Sources::start_pass() {
  stack_ = {&shader()};
  included_ = {0};
  inclusions_ = 0;
}

const SourceFile& Sources::resolve(std::string_view name, IncludeStyle style,
                                   const std::vector<const SourceFile*>& includers) {
  std::vector<fs::path> paths;
  paths.reserve(includers.size());
  for (const SourceFile* includer : includers) {
    paths.push_back(includer->path);
  }
  const auto found = find_include(name, style, paths, request_.options, [this](const fs::path& candidate) {
    digests_.emplace(candidate.string(), "");
    std::error_code ignored;
    return fs::exists(candidate, ignored) ||
           (!request_.buffers.empty() && request_.buffers.contains(real_path(candidate).string()));
  });
  if (!found) {
    throw MissingInclude(name);
  }
  const fs::path path = real_path(*found);
  const auto known = std::ranges::find(files_, path, &SourceFile::path);
  if (known != files_.end() && !digests_[found->string()].empty()) {
    return *known;
  }
  const auto buffer = request_.buffers.find(path.string());
  const std::string text = known == files_.begin()            ? request_.contents
                           : buffer != request_.buffers.end() ? buffer->second
                                                              : decode_text(read_file(path, limits::source_bytes));
  digests_[found->string()] = digest({text});
  if (known != files_.end()) {
    return *known;
  }
  SourceFile& file = add(path, text);
  file.included_at = includers.size() > 1 ? includers[1]->included_at : find_directive(shader(), name);
  return file;
}

const SourceFile* Sources::include(std::string_view name, IncludeStyle style, size_t depth) try {
  stack_.resize(std::clamp<size_t>(depth, 1, stack_.size()));
  if (++inclusions_ > limits::inclusions) {
    throw Error(fmt::format("more than {} files are included", limits::inclusions));
  }
  const SourceFile& file = resolve(name, style, stack_);
  if (!included_.insert(file.index).second && file.include_once) {
    return nullptr;
  }
  // A guard ends a cycle at its second turn, so a file on the stack twice is no error yet.
  if (std::ranges::count(stack_, &file) > 2) {
    throw Error(fmt::format("'{}' includes itself, in a cycle. Give it an include guard or #pragma once.", name));
  }
  if (stack_.size() > limits::include_depth) {
    throw Error(fmt::format("includes are nested more than {} deep", limits::include_depth));
  }
  stack_.push_back(&file);
  return &file;
} catch (const MissingInclude& missing) {
  an_include_failed_ = true;
  const fs::path folder = find_include_folder(name, shader().path);
  const std::string remedy = folder.empty() ? "If it is in another folder, add that"
                                            : fmt::format("There is one in {}: add that folder",
                                                          relative_name(folder, shader().path.parent_path()));
  throw Error(fmt::format("{}. {} to include_dirs in shadergauge.toml, or pass -I.", missing.what(), remedy));
} catch (const Error&) {
  an_include_failed_ = true;
  throw;
}

std::vector<Diagnostic> Sources::locate(CompilerMessage message, const Location& fallback) const {
  const SourceFile* file = find(message.file);
  message.token = written_token(file == nullptr ? shader() : *file, message.token);
  const std::string text = message.token.empty() ? message.text : fmt::format("'{}': {}", message.token, message.text);
  const Location location = file == nullptr ? fallback : place_in(*file, message);
  std::vector<Diagnostic> diagnostics{{location, message.severity, DiagnosticCode::compile, text}};
  if (file != nullptr && file != &shader() && message.severity == Severity::error) {
    diagnostics.push_back({file->included_at.value_or(Location{shader().path.string()}),
                           Severity::error,
                           DiagnosticCode::compile,
                           fmt::format("in {}:{}: {}", file->path.filename().string(), location.line, text),
                           {{location, text}}});
  }
  return diagnostics;
}

std::vector<Dependency> Sources::dependencies() const {
  std::vector<Dependency> list;
  list.reserve(digests_.size());
  for (const auto& [path, text_digest] : digests_) {
    list.push_back({path, text_digest});
  }
  return list;
}

}  // namespace shadergauge
