local function command(name, action, options)
  vim.api.nvim_create_user_command(name, function(call)
    require('cqs')[action](call)
  end, options)
end

command('CqsSearch', 'search', { nargs = 1, desc = 'Search code by meaning, keywords or name' })
command('CqsSimilar', 'similar', { nargs = '?', desc = 'Find code similar to a symbol' })
command('CqsImpact', 'impact', {
  nargs = '?',
  bang = true,
  desc = 'List the callers and tests of a symbol (with !, of the uncommitted changes)',
})
command('CqsDead', 'dead', { bang = true, desc = 'List dead code (with !, unused public API too)' })
command('CqsStatus', 'status', { desc = 'Show the state of the index' })

-- Not `on_attach` in the config: a user's own `on_attach` would replace it.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('cqs', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'cqs_lsp' then
      require('cqs.defer').to_other_servers(client)
    end
  end,
})
