#include "report/json_report.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "project/metrics_json.hpp"

namespace shadergauge {
namespace {

constexpr int report_version = 1;

Json location_json(const Location& location, const fs::path& base) {
  Json json;
  json["file"] = relative_name(location.file, base);
  json["line"] = location.line;
  json["column"] = location.column;
  return json;
}

Json diagnostic_json(const Diagnostic& diagnostic, const fs::path& base) {
  Json json = location_json(diagnostic.location, base);
  json["severity"] = name_of(diagnostic.severity);
  json["code"] = name_of(diagnostic.code);
  json["message"] = diagnostic.message;
  for (const RelatedLocation& related : diagnostic.related) {
    json["related"].emplace_back(location_json(related.location, base))["message"] = related.message;
  }
  return json;
}

void add_explanation(Json& json, const Explanation& explanation, const fs::path& base) {
  if (!explanation.is_available()) {
    json["notes"].push_back(explanation.unavailable);
    return;
  }
  if (const std::string caveat = explanation.caveat(); !caveat.empty()) {
    json["notes"].push_back(caveat);
  }
  const auto place = [&](const SourceLine& at) {
    return Json{{"file", relative_name(explanation.location_of(at).file, base)},
                {"line", explanation.location_of(at).line}};
  };
  const Pressure& pressure = explanation.pressure;
  json["lines"] = Json::array();
  for (const LinePressure& line : pressure.lines) {
    Json& entry = json["lines"].emplace_back(place(line.at));
    entry["live_registers"] = line.live_registers;
    entry["instructions"] = line.instructions;
    entry["spills"] = line.spills;
  }
  Json peak = place(pressure.peak_at);
  peak["registers"] = pressure.peak_registers;
  peak["holders"] = Json::array();
  int from_no_line = 0;
  for (const Holder& holder : pressure.holders) {
    if (holder.at.line == 0) {
      from_no_line += holder.registers;
      continue;
    }
    Json& entry = peak["holders"].emplace_back(place(holder.at));
    entry["registers"] = holder.registers;
    if (!holder.variable.empty()) {
      entry["variable"] = holder.variable;
    }
  }
  peak["other_registers"] = from_no_line;
  json["peak"] = std::move(peak);
}

}  // namespace

Json result_json(const Result& result, const std::vector<Diagnostic>& diagnostics, const fs::path& base) {
  Json json;
  const auto put_if_known = [&](const char* key, std::string_view text) {
    if (!text.empty()) {
      json[key] = text;
    }
  };
  json["file"] = relative_name(result.at.file, base);
  json["language"] = name_of(result.language);
  put_if_known("stage", result.stage ? name_of(*result.stage) : "");
  put_if_known("entry", result.entry);
  json["variant"] = result.variant;
  json["target"] = result.target.name();
  put_if_known("compiler", result.analysis.compiler);
  put_if_known("frontend", result.frontend);
  json["status"] = name_of(result.status);
  json["line"] = result.at.line;
  json["column"] = result.at.column;
  json["metrics"] = metrics_json(result.metrics());
  if (result.comparison) {
    json["baseline"] = {{"status", name_of(result.comparison->standing)},
                        {"metrics", metrics_json(result.comparison->before)}};
  }
  for (const Statistic& statistic : result.analysis.statistics) {
    json["statistics"][statistic.name] = number_json(statistic.value);
  }
  for (const std::string& note : result.analysis.notes) {
    json["notes"].push_back(note);
  }
  json["adaptations"] = result.adaptations;
  for (const DefaultConstant& constant : result.default_constants) {
    Json& entry = json["default_constants"].emplace_back(Json{{"id", constant.id}, {"value", constant.value}});
    if (!constant.name.empty()) {
      entry["name"] = constant.name;
    }
  }
  if (result.explanation) {
    add_explanation(json, *result.explanation, base);
  }
  json["diagnostics"] = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    json["diagnostics"].push_back(diagnostic_json(diagnostic, base));
  }
  return json;
}

std::shared_ptr<const Json> shared_result_json(const Result& result, const std::vector<Diagnostic>& diagnostics,
                                               const fs::path& base) {
  return std::make_shared<const Json>(result_json(result, diagnostics, base));
}

Json report_json(const Run& run) {
  Json report{{"version", report_version}, {"results", Json::array()}};
  for (const Result& result : run.results) {
    report["results"].push_back(result_json(result, diagnostics_of(result), run.base));
  }
  for (const auto& [key, metrics] : run.removed) {
    report["removed"].push_back({{"file", key.file},
                                 {"stage", key.result.stage},
                                 {"entry", key.result.entry},
                                 {"variant", key.result.variant},
                                 {"target", key.result.target},
                                 {"metrics", metrics_json(metrics)}});
  }
  return report;
}

std::string json_report(const Run& run) {
  return protocol::print_json(report_json(run), 2) + "\n";
}

Json targets_json(const std::vector<TargetStatus>& statuses) {
  Json report{{"version", report_version}, {"targets", Json::array()}};
  for (const TargetStatus& status : statuses) {
    Json& json = report["targets"].emplace_back();
    json["target"] = status.target.name();
    json["description"] = status.description;
    for (const auto& gpu : status.target.analyzer->gpus) {
      if (gpu.name == status.target.gpu) {
        json["aliases"] = gpu.aliases;
      }
    }
    json["available"] = status.works;
    json[status.works ? "compiler" : "reason"] = status.works ? status.compiler : status.reason;
  }
  return report;
}

std::string targets_report(const std::vector<TargetStatus>& statuses) {
  return protocol::print_json(targets_json(statuses), 2) + "\n";
}

}  // namespace shadergauge
