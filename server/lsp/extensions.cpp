#include "lsp/extensions.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/batch.hpp"
#include "lsp/views.hpp"
#include "protocol/uri.hpp"
#include "report/code_text.hpp"
#include "report/json_report.hpp"
#include "report/summary.hpp"
#include "system/digest.hpp"
#include "system/error.hpp"

namespace shadergauge {
namespace {

using protocol::ErrorCode;
using protocol::Responder;

void hold(const Responder& responder, Subscription work) {
  responder.hold(std::make_shared<Subscription>(std::move(work)));
}

Json results_json(const Workspace& workspace, const Document& document) {
  Json json{{"entries", Json::array()}, {"results", Json::array()}, {"variants", Json::array()}};
  if (!document.shader) {
    return json;
  }
  const ShaderView& view = document.shader->view;
  for (const ShownEntry& entry : view.entries()) {
    for (const Shown* shown : entry.worst_by_target) {
      const Result& result = shown->result;
      json["entries"].push_back({{"entry", result.entry},
                                 {"line", result.at.line - 1},
                                 {"target", result.target.name()},
                                 {"variant", result.variant},
                                 {"label", hint_label(*shown, entry.all.size() == 1)},
                                 {"overBudget", result.is_over_budget()},
                                 {"outOfDate", shown->is_out_of_date}});
    }
  }
  for (const Result& result : view.report().results) {
    if (!result.is_pending) {
      json["results"].push_back(
          result_json(result, view.due_diagnostics(result, workspace.settings().budget_warnings), workspace.root()));
    }
  }
  json["variants"] = view.report().variants;
  return json;
}

Json pressure_json(const Workspace& workspace, const Document& document) {
  std::map<int, Json> lines;
  int peak = 0;
  for (const Result* result : explained_results(workspace, document)) {
    const Pressure& pressure = result->explanation->pressure;
    const auto file = result->explanation->index_of(document.path);
    peak = std::max(peak, pressure.peak_registers);
    for (const LinePressure& line : pressure.lines) {
      if (line.at.file == file &&
          (!lines.contains(line.at.line) || lines[line.at.line]["liveRegisters"] < line.live_registers)) {
        lines[line.at.line] = {{"line", line.at.line - 1},
                               {"liveRegisters", line.live_registers},
                               {"instructions", line.instructions},
                               {"spills", line.spills},
                               {"isPeak", line.at == pressure.peak_at}};
      }
    }
  }
  Json json{{"version", document.version}, {"peakRegisters", peak}, {"lines", Json::array()}};
  for (auto& [number, line] : lines) {
    json["lines"].push_back(std::move(line));
  }
  return json;
}

Json status_json(const Engine& engine) {
  return {{"version", SHADERGAUGE_VERSION},
          {"jobs", engine.scheduler().limit()},
          {"running", engine.scheduler().running()},
          {"mostRunning", engine.scheduler().most_running()},
          {"compilations", engine.counters().compilations},
          {"analyses", engine.counters().analyses},
          {"inspections", engine.counters().inspections}};
}

/// `shadergauge/check`. The folders are read a few at a time, so that the server goes on answering.
class WorkspaceCheck {
 public:
  WorkspaceCheck(protocol::Connection& connection, const Workspace& workspace, const std::vector<fs::path>& paths,
                 Json token, const Responder& responder)
      : connection_(connection),
        workspace_(workspace),
        discovery_(workspace.engine().project(), paths),
        token_(std::move(token)),
        responder_(responder) {
    report_progress({{"kind", "begin"}, {"title", "Checking shaders"}, {"cancellable", true}, {"percentage", 0}});
    step_ = workspace_.engine().loop().after({}, [this] { discover(); });
  }

 private:
  void report_progress(const Json& value) {
    if (!token_.is_null()) {
      connection_.notify("$/progress", {{"token", token_}, {"value", value}});
    }
  }

  void discover() try {
    if (!discovery_.is_done()) {
      discovery_.advance();
      step_ = workspace_.engine().loop().after({}, [this] { discover(); });
      return;
    }
    step_ = evaluate_batch(workspace_.engine(), discovery_.files(), workspace_.request_for(nullptr),
                           {[this](size_t done, size_t total) { advance(done, total); },
                            [this](std::vector<FileReport> reports) { finish(flatten(std::move(reports))); }});
  } catch (const Error& error) {
    report_progress({{"kind", "end"}});
    Responder(responder_).fail(ErrorCode::request_failed, error.what());
  }

  void advance(size_t done, size_t total) {
    if (const size_t percentage = 100 * done / total; std::exchange(percentage_, percentage) != percentage) {
      report_progress({{"kind", "report"}, {"message", fmt::format("{}/{}", done, total)}, {"percentage", percentage}});
    }
  }

  void finish(const std::vector<Result>& results) {
    Json report = report_json({results, {}, workspace_.root()});
    report["root"] = workspace_.root().string();
    report["summary"] = summary_line(results);
    report_progress({{"kind", "end"}});
    Responder(responder_).reply(report);  // This destroys the check.
  }

  protocol::Connection& connection_;
  const Workspace& workspace_;
  Discovery discovery_;
  Json token_;
  Responder responder_;
  size_t percentage_ = 0;
  Subscription step_;
};

}  // namespace

Extensions::Extensions(protocol::Connection& connection, Workspace& workspace)
    : connection_(connection), workspace_(workspace) {
  connection.on_request("shadergauge/results", [this](const Json& params, const Responder& responder) {
    responder.reply(results_json(workspace_, document_of(params)));
  });
  connection.on_request("shadergauge/pressure", [this](const Json& params, const Responder& responder) {
    responder.reply(pressure_json(workspace_, document_of(params)));
  });
  connection.on_request("shadergauge/status", [this](const Json&, const Responder& responder) {
    responder.reply(status_json(workspace_.engine()));
  });
  connection.on_request("shadergauge/targets", [this](const Json&, const Responder& responder) {
    hold(responder, probe_targets(workspace_.engine(),
                                  [responder](const auto& statuses) { responder.reply(targets_json(statuses)); }));
  });
  connection.on_request("shadergauge/code", [this](const Json& params, const Responder& responder) {
    const std::string kind = params.value("kind", "isa");
    if (kind != "isa" && kind != "ir") {
      throw std::invalid_argument(R"(kind is "isa" or "ir")");
    }
    send_code(params, kind == "ir" ? Detail::listing : Detail::disassembly, false, responder);
  });
  connection.on_request("workspace/executeCommand", [this](const Json& params, const Responder& responder) {
    const auto command = params.at("command").get<std::string>();
    if (command != show_disassembly_command && command != show_ir_command) {
      throw std::invalid_argument("unknown command " + command);
    }
    send_code(params.at("arguments").at(0), command == show_ir_command ? Detail::listing : Detail::disassembly,
              client_.show_document, responder);
  });
  connection.on_request("shadergauge/check", [this](const Json& params, const Responder& responder) {
    std::vector<fs::path> paths;
    for (const Json& uri : params.contains("uris") ? params["uris"] : Json::array()) {
      const auto path = protocol::path_of_uri(uri.get<std::string>());
      paths.emplace_back(path ? *path : throw std::invalid_argument("only file: URIs can be checked"));
    }
    const Json token = params.contains("workDoneToken") ? params["workDoneToken"] : Json();
    responder.hold(
        std::make_shared<WorkspaceCheck>(connection_, workspace_, paths.empty() ? folders_ : paths, token, responder));
  });
}

void Extensions::set_client(const protocol::ClientCapabilities& client, std::vector<fs::path> folders) {
  client_ = client;
  folders_ = folders.empty() ? std::vector{workspace_.root()} : std::move(folders);
}

const Document& Extensions::document_of(const Json& params) const {
  const std::string uri = params.get<protocol::DocumentParams>().uri;
  const Document* document = workspace_.find(uri);
  return document != nullptr ? *document : throw Error(uri + " is not open");
}

std::vector<protocol::CodeLens> Extensions::lenses_for(const Document& document) const {
  std::vector<protocol::CodeLens> lenses;
  if (!document.shader || !workspace_.settings().code_lens) {
    return lenses;
  }
  for (const ShownEntry& entry : document.shader->view.entries()) {
    const auto add = [&](const Result& result, const std::string& title, const char* command) {
      Json argument{{"entry", result.entry},
                    {"stage", name_of(*result.stage)},
                    {"variant", result.variant},
                    {"target", result.target.name()}};
      argument["textDocument"]["uri"] = document.uri;
      lenses.push_back(
          {entry_range(document, result), title, command, std::make_shared<const Json>(std::move(argument))});
    };
    for (const Shown* shown : entry.worst_by_target) {
      if (shown->result.target.analyzer->has_disassembly) {
        add(shown->result, fmt::format("Disassembly ({})", shown->result.tag()), show_disassembly_command);
      }
    }
    if (const Result* result = entry.explained()) {
      add(*result, "IR with source", show_ir_command);
    }
  }
  return lenses;
}

Subscription Extensions::find_code_text(const Document& document, const CodeSelection& selection, Pace pace,
                                        std::function<void(const Code&, const std::string&)> on_text) const {
  EvaluationRequest request = workspace_.request_for(&document);
  request.pace = pace;
  return find_code(workspace_.engine(), std::move(request), selection,
                   [this, on_text = std::move(on_text)](const Code& code) {
                     on_text(code, code_text(code, workspace_.engine().project()));
                   });
}

void Extensions::send_code(const Json& params, Detail detail, bool as_file, const Responder& responder) {
  const Document& document = document_of(params);
  CodeSelection selection{detail, params.value("entry", ""), parse_stage(params.value("stage", "")),
                          params.value("variant", "")};
  if (const std::string target = params.value("target", ""); !target.empty()) {
    selection.target = parse_target(target);
  }
  const auto on_text = [this, responder, selection, as_file, uri = document.uri](const Code& code,
                                                                                 const std::string& text) {
    try {
      if (!code.failure.empty()) {
        throw Error(code.failure);
      }
      if (as_file) {
        show_mirror(uri, selection, code, text);
      }
      responder.reply({{"title", code_title(code)}, {"text", text}});
    } catch (const Error& error) {
      responder.fail(ErrorCode::request_failed, error.what());
    }
  };
  hold(responder, find_code_text(document, selection, Pace::at_once, on_text));
}

void Extensions::show_mirror(const std::string& uri, const CodeSelection& selection, const Code& code,
                             const std::string& text) {
  if (!mirror_folder_) {
    mirror_folder_ = std::make_unique<ScratchFolder>(temporary_folder());
  }
  const fs::path path =
      mirror_folder_->path() / fmt::format("{}-{}.{}", fs::path(code.result.at.file).stem().string().substr(0, 64),
                                           digest({uri, code.result.key()}).substr(0, 6),
                                           selection.detail == Detail::listing ? "ir" : "isa");
  write_file(path, text);
  mirrors_[path] = {uri, selection, {}};
  connection_.request("window/showDocument", {{"uri", protocol::uri_of_path(path.string())}, {"takeFocus", true}});
}

void Extensions::notice_update(const Document& document) {
  if (workspace_.settings().update_notifications) {
    Json params;
    params["textDocument"] = {{"uri", document.uri}, {"version", document.version}};
    connection_.notify("shadergauge/didUpdate", params);
  }
  for (auto& [path, mirror] : mirrors_) {
    if (mirror.uri == document.uri) {
      mirror.update =
          find_code_text(document, mirror.selection, Pace::while_typing,
                         [this, file = path](const Code& code, const std::string& text) {
                           try {
                             write_file(file, code.failure.empty() ? text : "; " + code.failure + "\n");
                           } catch (const Error& error) {
                             connection_.notify("window/logMessage", {{"type", 1}, {"message", error.what()}});
                           }
                         });
    }
  }
}

}  // namespace shadergauge
