local M = {}

---@param status table the result of `cqs.status`
---@return string[]
function M.summary(status)
  local search = status.search
  local device = type(search.device) == 'string' and ' on ' .. search.device or ''
  return {
    ('%d of %d files indexed, %d skipped'):format(status.indexed, status.files, #status.skipped),
    ('%d of %d chunks embedded by %s%s'):format(search.embedded, search.chunks, search.model, device),
  }
end

return M
