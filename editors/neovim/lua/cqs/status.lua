local M = {}

local function given(value)
  return value ~= vim.NIL and value or nil
end

---@param status table the result of `cqs.status`
---@return string[]
function M.summary(status)
  local search, model, device = status.search, given(status.model), given(status.device)
  local total = search.vectors + search.pendingVectors
  local meaning = device and ('%d of %d blocks embedded by %s on %s'):format(search.vectors, total, model, device)
    or model and model .. ' is not loaded yet'
  return {
    ('%d of %d files indexed, %d skipped'):format(status.indexed, status.files, #status.skipped),
    meaning or 'No model is set, so search ranks by words',
  }
end

--- Wrong settings, and what keeps search from working fully.
---@return string[]
function M.problems(status)
  return vim.list_extend({ given(status.search.problem) }, status.problems)
end

return M
