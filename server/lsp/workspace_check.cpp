#include "lsp/workspace_check.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/batch.hpp"
#include "report/json_report.hpp"
#include "report/summary.hpp"
#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {

using protocol::ErrorCode;
using protocol::ReplyOnce;

class WorkspaceCheck {
 public:
  WorkspaceCheck(protocol::Connection& connection, Workspace& workspace, const std::vector<fs::path>& paths, Json token,
                 ReplyOnce& reply)
      : connection_(connection),
        workspace_(workspace),
        discovery_(workspace.engine().project(), paths),
        token_(std::move(token)),
        reply_(reply) {
    report_progress({{"kind", "begin"}, {"title", "Checking shaders"}, {"cancellable", true}, {"percentage", 0}});
    step_ = workspace_.engine().loop().after({}, [this] { discover(); });
  }

  void cancel(const Json* token) {
    if (token == nullptr || *token == token_) {
      ending_ = {};
      reply_.fail(ErrorCode::cancelled, "cancelled");
    }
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
                            [this](std::vector<FileReport> reports) { finish(std::move(reports)); }});
  } catch (const Error& error) {
    ending_ = {};
    reply_.fail(ErrorCode::request_failed, error.what());
  }

  void advance(size_t done, size_t total) {
    if (const size_t percentage = 100 * done / total; std::exchange(percentage_, percentage) != percentage) {
      report_progress({{"kind", "report"}, {"message", fmt::format("{}/{}", done, total)}, {"percentage", percentage}});
    }
  }

  /// An editor's choice of a target or a variant makes it another check than the project's.
  std::string narrowing() const {
    std::vector<std::string> parts;
    for (const Target& target : workspace_.settings().targets) {
      parts.push_back(target.name());
    }
    if (!workspace_.settings().variant.empty()) {
      parts.push_back("the variant " + workspace_.settings().variant);
    }
    return parts.empty() ? "" : fmt::format(" (only for {}, as chosen in the editor)", join(parts, " and "));
  }

  void finish(std::vector<FileReport> reports) {
    workspace_.keep_findings(reports);
    const std::vector<Result> results = flatten(std::move(reports));
    Json report = report_json({results, {}, workspace_.root()});
    report["root"] = workspace_.root().string();
    report["summary"] = summary_line(results) + narrowing();
    ending_ = {};
    reply_.send(report);  // This destroys the check.
  }

  protocol::Connection& connection_;
  Workspace& workspace_;
  Discovery discovery_;
  Json token_;
  ReplyOnce& reply_;
  size_t percentage_ = 0;
  Subscription step_;
  /// However the check ends, its progress does.
  Subscription ending_{[this] { report_progress({{"kind", "end"}}); }};
};

std::weak_ptr<WorkspaceCheck> check_workspace(protocol::Connection& connection, Workspace& workspace,
                                              const CheckParams& params, ReplyOnce& reply) {
  const auto check =
      std::make_shared<WorkspaceCheck>(connection, workspace, params.paths, *params.progress_token, reply);
  reply.hold(check);
  return check;
}

void cancel_check(const std::weak_ptr<WorkspaceCheck>& check, const Json* token) {
  if (const auto running = check.lock()) {
    running->cancel(token);
  }
}

}  // namespace shadergauge
