---Register pressure by line, as signs that count the live registers.
local server = require("shadergauge.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("shadergauge.heat_map")

for name, link in pairs({ Cool = "DiagnosticOk", Warm = "DiagnosticWarn", Hot = "DiagnosticError" }) do
  vim.api.nvim_set_hl(0, "Shadergauge" .. name, { link = link, default = true })
end

---@param buffer integer
function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

---@param buffer integer
function M.draw(buffer)
  server.ask(buffer, "shadergauge/pressure", {}, function(pressure)
    -- For text that has changed since, the signs have moved with it and another update is on its way.
    if not pressure or pressure.version ~= vim.lsp.util.buf_versions[buffer] then
      return
    end
    M.clear(buffer)
    for _, line in ipairs(pressure.lines) do
      local share = line.spills > 0 and 1 or line.liveRegisters / pressure.fullScale
      vim.api.nvim_buf_set_extmark(buffer, namespace, line.line, 0, {
        sign_text = line.liveRegisters > 99 and "++" or ("%2d"):format(line.liveRegisters),
        sign_hl_group = "Shadergauge" .. (share >= 1 and "Hot" or share >= 0.75 and "Warm" or "Cool"),
        priority = 1,
        strict = false,
      })
    end
  end)
end

return M
