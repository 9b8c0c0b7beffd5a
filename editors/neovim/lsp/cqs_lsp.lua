---@brief
---
--- cqs-lsp: navigation, search by meaning, change impact and dead code for a whole repository,
--- with no build. See `:help cqs`.

---@type vim.lsp.Config
return {
  cmd = { 'cqs-lsp' },
  filetypes = {
    'c',
    'cpp',
    'cs',
    'go',
    'java',
    'javascript',
    'javascriptreact',
    'kotlin',
    'php',
    'python',
    'ruby',
    'rust',
    'typescript',
    'typescriptreact',
  },
  -- The repository outranks a package inside it: callers in sibling packages count too.
  root_markers = {
    'cqs.toml',
    '.git',
    { 'pyproject.toml', 'package.json', 'go.mod', 'Cargo.toml', 'pom.xml', 'composer.json' },
  },
}
