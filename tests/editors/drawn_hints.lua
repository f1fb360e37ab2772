local await = require("helpers").await

-- A redraw can come between a request to refresh and the new hints.
local refresh = vim.lsp.handlers["workspace/inlayHint/refresh"]
vim.lsp.handlers["workspace/inlayHint/refresh"] = function(...)
  local reply = refresh(...)
  vim.cmd.redraw({ bang = true })
  return reply
end
vim.lsp.enable("shadergauge")

local function await_drawn(what, is_wanted)
  await(what, function()
    vim.cmd.redraw({ bang = true })
    local drawn = vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = "virt_text", details = true }))
    local registers, rest = drawn:match('"(%d+) VGPRs ([^"]*waves)')
    return registers and is_wanted(tonumber(registers), rest:match("^%(%+") ~= nil)
  end)
end

vim.cmd.edit("a.comp")
await_drawn("the first figures", function(registers)
  return registers < 48
end)
vim.cmd("%s/COUNT = TAPS/COUNT = 2 * TAPS + 12/")
await_drawn("the change", function(registers, has_risen)
  return registers > 48 and registers < 120 and has_risen
end)
vim.cmd.write()
await_drawn("the change going with the save", function(_, has_risen)
  return not has_risen
end)

local shader = vim.api.nvim_get_current_buf()
vim.cmd.edit("taps.glsl")
vim.cmd("%s/2/12/")
await("the hidden shader's figures", function()
  return tonumber(require("shadergauge").results[shader].entries[1].label:match("%d+")) > 120
end)
vim.cmd.buffer(shader)
await_drawn("what the header changed meanwhile", function(registers)
  return registers > 120
end)
print("reached the end")
