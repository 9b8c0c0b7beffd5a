--- The :Cqs commands. Each takes the table that `nvim_create_user_command` passes.
local server = require('cqs.client')
local quickfix = require('cqs.quickfix')
local state = require('cqs.status')

local M = {}

local LIMIT = 30

---@param argument fun(client: vim.lsp.Client): table
---@param entries fun(client: vim.lsp.Client, result: table): table[]
local function list(call, command, argument, entries)
  local client = server.get()
  if client then
    server.run(client, command, argument(client), function(result)
      local title = vim.trim(('%s%s %s'):format(call.name, call.bang and '!' or '', call.args))
      quickfix.show(title, entries(client, result), result.notices or result.warnings or {})
    end)
  end
end

local function target(call, client)
  return call.args ~= '' and { symbol = vim.trim(call.args) }
    or vim.lsp.util.make_position_params(0, client.offset_encoding)
end

local function hits(client, result)
  return quickfix.entries(client, result.results, function(item, line)
    return ('%s: %s'):format(quickfix.name(item), line)
  end)
end

function M.search(call)
  list(call, 'cqs.search', function()
    return { query = call.args, limit = LIMIT }
  end, hits)
end

function M.similar(call)
  list(call, 'cqs.similar', function(client)
    return vim.tbl_extend('error', target(call, client), { limit = LIMIT })
  end, hits)
end

local function affected(role)
  return function(item)
    local doubt = item.certainty == 'resolved' and '' or ', ' .. item.certainty
    local chain = table.concat(vim.tbl_map(quickfix.name, item.via), ' → ')
    return ('[%s, depth %d%s] %s'):format(role, item.depth, doubt, chain)
  end
end

local function untested(item)
  return '[reached by no test] ' .. quickfix.name(item)
end

local function note(found)
  return { filename = vim.uri_to_fname(found.uri), lnum = 1, text = '[note] ' .. found.title }
end

function M.impact(call)
  list(call, 'cqs.impact', function(client)
    if call.bang then
      return { base = call.args ~= '' and vim.trim(call.args) or nil }
    end
    return target(call, client)
  end, function(client, impact)
    local entries = quickfix.remarks({ 'Risk: ' .. impact.risk.level, unpack(impact.risk.reasons) })
    vim.list_extend(entries, quickfix.entries(client, impact.callers, affected('caller')))
    vim.list_extend(entries, quickfix.entries(client, impact.tests, affected('test')))
    vim.list_extend(entries, quickfix.entries(client, impact.untested, untested))
    return vim.list_extend(entries, vim.tbl_map(note, impact.notes))
  end)
end

function M.dead(call)
  list(call, 'cqs.deadCode', function()
    return { includePublic = call.bang or nil }
  end, function(client, dead)
    return quickfix.entries(client, dead.results, function(item)
      return ('[%s] %s: %s'):format(item.confidence, quickfix.name(item), item.reason)
    end)
  end)
end

function M.status(call)
  list(call, 'cqs.status', vim.empty_dict, function(_, status)
    local entries = quickfix.remarks(vim.list_extend(state.summary(status), state.problems(status)))
    for _, skipped in ipairs(status.skipped) do
      local filename = vim.uri_to_fname(skipped.uri)
      table.insert(entries, { filename = filename, lnum = 1, text = 'skipped: ' .. skipped.reason })
    end
    return entries
  end)
end

return M
