-- Opens the file, applies the first fix for its first diagnostic, and prints what Neovim was given, as JSON.
local PATIENCE_MS = 20000

local function await(condition)
  assert(vim.wait(PATIENCE_MS, condition, 10), 'timed out')
end

vim.cmd.edit(arg[1])
await(function() return #vim.diagnostic.get(0) > 0 end)
local diagnostic = vim.diagnostic.get(0)[1]
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })

local function request(method, params)
  return client:request_sync(method, params, PATIENCE_MS, 0).result
end

local params = vim.lsp.util.make_range_params(0, client.offset_encoding)
params.context = { diagnostics = {} }
vim.lsp.util.apply_workspace_edit(request('textDocument/codeAction', params)[1].edit, client.offset_encoding)
await(function() return #vim.diagnostic.get(0) == 0 end)

local function hint()
  local first = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  return first and first.inlay_hint.label
end
await(function() return hint() and not hint():find('cannot launch') end)

io.write(vim.json.encode({
  diagnostic = { lnum = diagnostic.lnum, code = diagnostic.code, message = diagnostic.message },
  fixed = vim.api.nvim_get_current_line(),
  hover = request('textDocument/hover', vim.lsp.util.make_position_params(0, client.offset_encoding)).contents.value,
  hint = hint(),
}))
