#pragma once

// The workspace's state as the protocol's structures. All of these answer at once, from the last results.

#include "lsp/workspace.hpp"

namespace shadergauge {

/// Everything that any shader has to say of one file: a push replaces all of a file's diagnostics. Nothing while one
/// of those shaders is being evaluated again, since a stale result is never published.
std::optional<std::vector<protocol::Diagnostic>> diagnostics_for(const Workspace& workspace, const std::string& path);

/// "60 VGPRs · 16 SGPRs · 1.4 KiB ISA · 12/16 waves (gfx1201)", or with what has changed since the last save.
std::string hint_label(const Shown& shown, bool is_only_result);
std::vector<protocol::InlayHint> hints_for(const Workspace& workspace, const Document& document);
/// The results whose pressure is shown in a document: its own, or for a header those of one shader that includes it.
std::vector<const Result*> explained_results(const Workspace& workspace, const Document& document);

std::optional<protocol::Hover> hover_for(const Workspace& workspace, const Document& document,
                                         protocol::Position position);
/// The entry point's name, as the text is now.
protocol::Range entry_range(const Document& document, const Result& result);

std::vector<protocol::CodeAction> code_actions_for(const Document& document);
/// The file that an `#include` at the position names.
std::optional<protocol::Location> definition_for(const Workspace& workspace, const Document& document,
                                                 protocol::Position position);

/// The client's own spelling if the file is open.
std::string uri_for(const Workspace& workspace, const std::string& path);

}  // namespace shadergauge
