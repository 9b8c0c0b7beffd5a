--- Shows the server's items in the quickfix list.
local M = {}

function M.name(item)
  return type(item.container) == 'string' and item.container .. '.' .. item.name or item.name
end

--- Entries in the server's order, which `locations_to_items` alone would replace with file order.
---@param client vim.lsp.Client
---@param describe fun(item: table, line: string): string
function M.entries(client, items, describe)
  local locations = {}
  for rank, item in ipairs(items) do
    locations[rank] = { uri = item.uri, range = item.selectionRange, rank = rank }
  end
  local entries = {}
  for _, found in ipairs(vim.lsp.util.locations_to_items(locations, client.offset_encoding)) do
    local rank = found.user_data.rank
    entries[rank] = {
      filename = found.filename,
      lnum = found.lnum,
      col = found.col,
      text = describe(items[rank], vim.trim(found.text)),
    }
  end
  return entries
end

--- Lines that explain the list; `:cnext` steps over them.
function M.remarks(lines)
  return vim.tbl_map(function(line)
    return { text = line, valid = 0 }
  end, lines)
end

---@param notices string[] why the answer may be incomplete
function M.show(title, entries, notices)
  if #entries == 0 then
    vim.notify(table.concat({ title .. ': nothing found', unpack(notices) }, '\n'))
    return
  end
  vim.fn.setqflist({}, ' ', { title = title, items = vim.list_extend(entries, M.remarks(notices)) })
  vim.cmd('botright copen')
end

return M
