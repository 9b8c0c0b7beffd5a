-- Runs each line of standard input, a JSON string of Lua, and prints what it returns as JSON.

local TIMEOUT_MS = 1000 * tonumber(vim.env.EDITOR_TIMEOUT)

function _G.wait_for(condition)
  assert(vim.wait(TIMEOUT_MS, condition, 10), 'gave up waiting')
end

function _G.here()
  return ('%s:%d:%d'):format(vim.fn.expand('%:.'), vim.fn.line('.'), vim.fn.col('.'))
end

--- What the user sees after `action`: the lines of a new quickfix list, a message, or the cursor's new place.
function _G.outcome(action)
  local list, place, message = vim.fn.getqflist({ id = 0 }).id, here(), nil
  vim.notify = function(text)
    message = text
  end
  action()
  wait_for(function()
    return message or vim.fn.getqflist({ id = 0 }).id ~= list or here() ~= place
  end)
  if vim.bo.buftype == 'quickfix' and not message then
    return vim.api.nvim_buf_get_lines(0, 0, -1, true)
  end
  return message or here()
end

for line in io.stdin:lines() do
  local ok, value = pcall(assert(loadstring(vim.json.decode(line))))
  io.stdout:write(vim.json.encode({ ok = ok, value = value }), '\n')
  io.stdout:flush()
end
