-- Neovim takes a buffer's inlay hints to change only with its text. Ours also change with a save, a slower compiler or
-- another file, and in two cases it would leave old figures on the screen.
local M = {}

---@type table<integer, lsp.InlayHint[]?>
local latest = {}
local group = vim.api.nvim_create_augroup("shadergauge.hints", {})

---@param client_id integer
local function refresh(client_id)
  local method = "workspace/inlayHint/refresh"
  vim.lsp.handlers[method](nil, nil, { method = method, client_id = client_id })
end

---A redraw between a refresh and this reply marks the old hints as drawn, and only another refresh undoes that.
---@type lsp.Handler
function M.on_reply(failure, hints, context)
  local has_changed = not failure and not vim.deep_equal(hints, latest[context.bufnr])
  if has_changed then
    latest[context.bufnr] = vim.deepcopy(hints)
  end
  vim.lsp.handlers[context.method](failure, hints, context)
  if has_changed then
    refresh(context.client_id)
  end
end

---A refresh passes over a buffer that is in no window.
---@param buffer integer
---@param client_id integer
function M.follow(buffer, client_id)
  vim.api.nvim_create_autocmd("BufWinEnter", {
    group = group,
    buffer = buffer,
    callback = function()
      refresh(client_id)
    end,
  })
end

---@param buffer integer
function M.forget(buffer)
  latest[buffer] = nil
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
end

return M
