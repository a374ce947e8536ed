-- A user's session in Neovim. It prints what they saw as JSON, for test_neovim.py to judge.
local seen = {}

local function wait(what, condition)
  assert(vim.wait(90000, condition, 20), 'timed out waiting for ' .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

vim.cmd.edit('shop/cart.py')
local cart = vim.api.nvim_get_current_buf()
wait('ctxd', function() return #vim.lsp.get_clients({ bufnr = cart }) > 0 end)
vim.lsp.get_clients()[1]:request_sync('ctxd/status', { wait = true }, 90000)

local function go(line, word)
  vim.api.nvim_set_current_buf(cart)
  vim.api.nvim_win_set_cursor(0, { line, vim.fn.getline(line):find(word, 1, true) - 1 })
end

local function answer_to(keys)
  press(keys)
  wait('the answer to ' .. keys, function() return vim.bo.filetype == 'markdown' end)
  return text_of(0)
end

-- Unsaved, with characters that UTF-8 and UTF-16 count differently before the name.
vim.api.nvim_buf_set_lines(cart, -1, -1, false, { 'def label(): return "é😀😀😀😀", rate("de")' })

go(7, 'rate')
press('K')
wait('the hover', function() return vim.b[cart].lsp_floating_preview ~= nil end)
seen.hover = text_of(vim.api.nvim_win_get_buf(vim.b[cart].lsp_floating_preview))
vim.api.nvim_win_close(vim.b[cart].lsp_floating_preview, true)

vim.ui.select = function(actions, options, choose)
  seen.actions = vim.tbl_map(options.format_item, actions)
  choose(actions[1])
end
go(7, 'return')
seen.action = answer_to('gra')
seen.file = vim.api.nvim_buf_get_name(0)

assert(vim.fn.search('shop/tax.py:4') > 0)
press('gF')
seen.followed = vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')

go(4, 'total')
wait('the lenses', function() return #vim.lsp.codelens.get({ bufnr = cart }) > 0 end)
seen.lens = answer_to('grx')

go(6, 'sum')
seen.asked = answer_to('<leader>aWrite tests for it<CR>')
seen.asked_file = vim.fn.expand('%:t')

local function listed(request)
  vim.fn.setqflist({})
  request()
  wait('the quickfix list', function() return #vim.fn.getqflist() > 0 end)
  vim.cmd.cclose()
  return vim.tbl_map(function(entry)
    return ('%s:%d:%d'):format(vim.fs.basename(vim.fn.bufname(entry.bufnr)), entry.lnum, entry.col)
  end, vim.fn.getqflist())
end
go(6, 'rate')
seen.callers = listed(vim.lsp.buf.incoming_calls)
go(6, 'rate')
seen.references = listed(vim.lsp.buf.references)
go(6, 'rate')
seen.symbols = listed(function() vim.lsp.buf.workspace_symbol('checkout') end)

io.stdout:write(vim.json.encode(seen))
