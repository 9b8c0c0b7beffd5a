--- Runs the server's workspace commands.
local M = {}

local NAME = 'cqs_lsp'
local START_TIMEOUT_MS = 30000

function M.complain(message)
  vim.notify('cqs: ' .. message, vim.log.levels.ERROR)
end

--- The server of this buffer, or of the window that the user came from (to the quickfix list, say).
local function attached()
  local previous = vim.fn.winbufnr(vim.fn.winnr('#'))
  return vim.lsp.get_clients({ name = NAME, bufnr = 0 })[1]
    or previous > 0 and vim.lsp.get_clients({ name = NAME, bufnr = previous })[1]
end

--- The server for this buffer's folder, started if need be: a search needs no open source file.
local function started()
  local config = vim.deepcopy(vim.lsp.config[NAME])
  local is_file = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) ~= ''
  config.root_dir = vim.fs.root(is_file and 0 or vim.fn.getcwd(), config.root_markers)
    or vim.fn.getcwd()
  local id = vim.lsp.start(config, { attach = false, silent = true })
  local client = id and vim.lsp.get_client_by_id(id)
  local settled = client
    and vim.wait(START_TIMEOUT_MS, function()
      return client.initialized or client:is_stopped()
    end)
  return settled and client.initialized and client
end

---@return vim.lsp.Client? client nil once the user has been told why there is none
function M.get()
  return attached() or started() or M.complain('the server did not start; see :checkhealth cqs')
end

---@param client vim.lsp.Client
---@param on_result fun(result: table)
function M.run(client, command, argument, on_result)
  local arguments = { next(argument) and argument or vim.empty_dict() }
  client:exec_cmd({ title = command, command = command, arguments = arguments }, nil, function(err, result)
    if err then
      M.complain(err.message)
    else
      on_result(result)
    end
  end)
end

return M
