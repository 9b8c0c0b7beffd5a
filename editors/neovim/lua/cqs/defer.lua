--- Neovim joins the answers of every server and keeps the duplicates. So in each buffer cqs-lsp
--- leaves a navigation request to any other server there that offers it.
local M = {}

local NAVIGATION = {
  ['textDocument/declaration'] = true,
  ['textDocument/definition'] = true,
  ['textDocument/documentHighlight'] = true,
  ['textDocument/documentSymbol'] = true,
  ['textDocument/implementation'] = true,
  ['textDocument/prepareCallHierarchy'] = true,
  ['textDocument/prepareRename'] = true,
  ['textDocument/prepareTypeHierarchy'] = true,
  ['textDocument/references'] = true,
  ['textDocument/rename'] = true,
  ['textDocument/typeDefinition'] = true,
  ['workspace/symbol'] = true,
}

local patched = setmetatable({}, { __mode = 'k' })

local function offered_by_another(method, bufnr)
  return vim.iter(vim.lsp.get_clients({ bufnr = bufnr })):any(function(other)
    return not patched[other] and other:supports_method(method, bufnr)
  end)
end

--- Decides at each request, so it holds whichever server starts first, and when the other stops.
---@param client vim.lsp.Client
function M.to_other_servers(client)
  if patched[client] then
    return
  end
  patched[client] = true
  local supports_method = client.supports_method
  client.supports_method = function(self, method, bufnr)
    local defers = vim.g.cqs_defer ~= false and NAVIGATION[method] and type(bufnr) == 'number'
    if defers and offered_by_another(method, bufnr) then
      return false
    end
    return supports_method(self, method, bufnr)
  end
end

return M
