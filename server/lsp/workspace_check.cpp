#include "lsp/workspace_check.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/batch.hpp"
#include "report/json_report.hpp"
#include "report/summary.hpp"
#include "system/error.hpp"

namespace shadergauge {
namespace {

using protocol::ErrorCode;
using protocol::ReplyOnce;

class WorkspaceCheck {
 public:
  WorkspaceCheck(protocol::Connection& connection, const Workspace& workspace, const std::vector<fs::path>& paths,
                 Json token, ReplyOnce& reply)
      : connection_(connection),
        workspace_(workspace),
        discovery_(workspace.engine().project(), paths),
        token_(std::move(token)),
        reply_(reply) {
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
    reply_.fail(ErrorCode::request_failed, error.what());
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
    reply_.send(report);  // This destroys the check.
  }

  protocol::Connection& connection_;
  const Workspace& workspace_;
  Discovery discovery_;
  Json token_;
  ReplyOnce& reply_;
  size_t percentage_ = 0;
  Subscription step_;
};

}  // namespace

void check_workspace(protocol::Connection& connection, const Workspace& workspace, const CheckParams& params,
                     ReplyOnce& reply) {
  reply.hold(std::make_shared<WorkspaceCheck>(connection, workspace, params.paths, *params.progress_token, reply));
}

}  // namespace shadergauge
