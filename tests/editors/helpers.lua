local M = {}

function M.await(what, condition)
  local seconds = tonumber(vim.env.SHADERGAUGE_TEST_PATIENCE or 120)
  assert(vim.wait(1000 * seconds, condition, 10), "never happened: " .. what)
end

function M.text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

return M
