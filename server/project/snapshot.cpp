#include "project/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "project/glob.hpp"
#include "system/digest.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"

namespace shadergauge {
namespace {

/// Follows the includes of every branch, since only the front end knows which are taken. One that leads nowhere is no
/// problem until it is.
class Gathering {
 public:
  /// `computed` is what an `#include MACRO` may name, beside what the files' own macros hold.
  Gathering(Reading& reading, const IncludePath& path, std::set<IncludedName> computed)
      : reading_(reading), path_(path), computed_(std::move(computed)) {}

  std::shared_ptr<const Sources> gather(const std::string& shader) {
    add(shader, {});
    for (size_t known = 0; std::exchange(known, files_.size()) != files_.size();) {
      for (uint32_t file = 0; file < known; ++file) {
        if (files_[file].contents->outline.has_computed_include) {
          follow(file, {computed_.begin(), computed_.end()});
        }
      }
    }
    return Sources::of(std::move(files_));
  }

 private:
  uint32_t add(const std::string& path, std::vector<fs::path> chain) {
    if (const auto known = indexes_.find(path); known != indexes_.end()) {
      return known->second;
    }
    if (chain.size() > limits::include_depth) {
      throw Error(fmt::format("includes are nested more than {} deep", limits::include_depth));
    }
    if (files_.size() > limits::inclusions || bytes_ > limits::included_bytes) {
      throw Error(fmt::format("the shader's includes pass the limit of {} files or {} MiB", limits::inclusions,
                              limits::included_bytes / limits::mebibyte));
    }
    const auto contents = reading_.source(path);
    const uint32_t file = indexes_[path] = static_cast<uint32_t>(files_.size());
    bytes_ += contents->text.size();
    files_.push_back({path, contents});
    chain.emplace_back(path);
    chains_.push_back(std::move(chain));
    computed_.insert(contents->outline.names_in_macros.begin(), contents->outline.names_in_macros.end());
    follow(file, contents->outline.includes);
    return file;
  }

  void follow(uint32_t file, const std::vector<IncludedName>& names) {
    for (const IncludedName& name : names) {
      if (files_[file].includes.contains(name)) {
        continue;
      }
      IncludedFile included;
      try {
        if (const auto found = find_include(name, chains_[file], path_,
                                            [this](const fs::path& place) { return reading_.exists(place); })) {
          included.file = add(real_path(*found).string(), chains_[file]);
        }
      } catch (const Error& error) {
        included.failure = error.what();
      }
      files_[file].includes[name] = std::move(included);
    }
  }

  Reading& reading_;
  const IncludePath& path_;
  std::set<IncludedName> computed_;
  std::vector<SourceFile> files_;
  std::vector<std::vector<fs::path>> chains_;  ///< For each file, those that first led to it, and itself.
  std::map<std::string, uint32_t> indexes_;
  size_t bytes_ = 0;
};

/// A shader that lies outside any project, and is linked into one, belongs to that one.
ShaderSettings configured_settings(Reading& reading, const SnapshotRequest& request, ConfigProblems& problems) {
  fs::path shader = request.path;
  auto config = reading.config_for_folder(shader.parent_path());
  if (!config && !request.given_path.empty() && request.given_path != request.path) {
    shader = request.given_path;
    config = reading.config_for_folder(shader.parent_path());
  }
  if (!config) {
    return {};
  }
  ShaderSettings settings = config->settings;
  problems = config->problems;
  fs::path root = shader.parent_path();
  while (root.has_relative_path() && shader != request.path && real_path(root) != config->path.parent_path()) {
    root = root.parent_path();
  }
  const std::string name = relative_name(shader, shader == request.path ? config->path.parent_path() : root);
  for (const ShaderBlock& block : config->blocks) {
    if (matches_any_glob(block.files, name)) {
      overlay(settings, block.settings);
    }
  }
  return settings;
}

std::vector<VariantSnapshot> chosen_variants(const SnapshotRequest& request, const ShaderSettings& settings) {
  const std::vector<Variant> all = settings.variants.value_or(std::vector<Variant>());
  const bool has_chosen = std::ranges::count(all, request.variant, &Variant::name) > 0;
  std::vector<VariantSnapshot> variants;
  for (const Variant& variant : all.empty() ? std::vector<Variant>(1) : all) {
    if (!has_chosen || variant.name == request.variant) {
      variants.push_back({variant.name, compile_options(settings, variant, request.flags)});
    }
  }
  return variants;
}

std::set<IncludedName> names_in_defines(const std::vector<VariantSnapshot>& variants) {
  std::set<IncludedName> names;
  for (const VariantSnapshot& variant : variants) {
    for (const auto& [name, value] : variant.options.defines) {
      if (const auto included = included_name(tokenize(value))) {
        names.insert(*included);
      }
    }
  }
  return names;
}

}  // namespace

Snapshot take_snapshot(Project& project, const SnapshotRequest& request) {
  Reading reading(project, request.layer, request.overlays);
  ConfigProblems problems;
  ShaderSettings settings = configured_settings(reading, request, problems);
  try {
    apply_comments(request.path, reading.source(request.path)->outline.settings, settings, problems);
  } catch (const Error& error) {
    problems.diagnostics.push_back({{request.path}, Severity::error, DiagnosticCode::analyzer, error.what()});
    problems.blocks_figures = true;
  }
  Snapshot snapshot{settings, std::move(problems.diagnostics)};
  overlay(snapshot.settings, request.flags);
  if (!problems.blocks_figures) {
    snapshot.variants = chosen_variants(request, settings);
    const IncludePath path{snapshot.settings.include_dirs, snapshot.settings.include_map};
    snapshot.sources = Gathering(reading, path, names_in_defines(snapshot.variants)).gather(request.path);
  }
  for (const std::string& folder : snapshot.settings.include_dirs) {
    reading.exists(folder);  // One that is missing has a warning.
  }
  snapshot.places.assign(reading.places().begin(), reading.places().end());
  if (snapshot.settings.baseline) {
    snapshot.places.push_back(snapshot.settings.baseline->string());
  }
  snapshot.identity =
      digest({reading.record(), snapshot.settings.baseline ? file_stamp(*snapshot.settings.baseline) : ""});
  return snapshot;
}

}  // namespace shadergauge
