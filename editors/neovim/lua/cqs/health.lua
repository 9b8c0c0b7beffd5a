local M = {}

local health = vim.health
local STATUS_TIMEOUT_MS = 10000

local function check_setup()
  health.start('Set-up')
  local cmd = vim.lsp.config.cqs_lsp.cmd
  if type(cmd) == 'table' and vim.fn.executable(cmd[1]) == 0 then
    health.error(cmd[1] .. ' was not found', {
      'Install the server as its README says, and put it on PATH.',
      "Or give its path: vim.lsp.config('cqs_lsp', { cmd = { '/path/to/cqs-lsp' } })",
    })
  elseif type(cmd) == 'table' then
    health.ok('The server is ' .. vim.fn.exepath(cmd[1]))
  end
  if vim.lsp.is_enabled('cqs_lsp') then
    health.ok('cqs_lsp is enabled')
  else
    health.warn('cqs_lsp is not enabled', "Add vim.lsp.enable('cqs_lsp') to init.lua.")
  end
end

---@param client vim.lsp.Client
local function check_server(client)
  health.start('Server for ' .. (client.root_dir or 'single files'))
  local params = { command = 'cqs.status', arguments = { vim.empty_dict() } }
  local answer, failure = client:request_sync('workspace/executeCommand', params, STATUS_TIMEOUT_MS)
  if not answer or answer.err then
    local reason = answer and answer.err.message or failure or 'it has stopped'
    health.error('No status: ' .. reason, 'See ' .. vim.lsp.log.get_filename())
    return
  end
  local status = require('cqs.status')
  vim.iter(status.summary(answer.result)):each(health.ok)
  vim.iter(status.problems(answer.result)):each(health.warn)
end

function M.check()
  if vim.fn.has('nvim-0.11.3') == 0 then
    health.error('This plugin needs Neovim 0.11.3 or later')
    return
  end
  check_setup()
  local clients = vim.lsp.get_clients({ name = 'cqs_lsp' })
  if #clients == 0 then
    health.info('No server is running; one starts when you open a source file.')
  end
  vim.iter(clients):each(check_server)
end

return M
