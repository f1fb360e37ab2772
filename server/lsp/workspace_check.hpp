#pragma once

#include "lsp/extension_messages.hpp"
#include "protocol/connection.hpp"

namespace shadergauge {

/// Answers `shadergauge/check`. The folders are read a few at a time, so that the server goes on answering.
void check_workspace(protocol::Connection& connection, const Workspace& workspace, const CheckParams& params,
                     protocol::ReplyOnce& reply);

}  // namespace shadergauge
