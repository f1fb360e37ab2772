---@type vim.lsp.Config
return {
  cmd = { "shadergauge", "lsp" },
  filetypes = { "glsl", "hlsl" },
  root_markers = { "shadergauge.toml", ".git" },
}
