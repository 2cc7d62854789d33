-- Drives "merun lsp" through Neovim's own client, which does the UTF-16 arithmetic on its side.

---@param what string
---@param holds fun(): any
local function await(what, holds)
  assert(vim.wait(60000, holds, 10), what .. " never came")
end

---@param line integer from 0
---@param text string
local function set_line(line, text)
  vim.api.nvim_buf_set_lines(0, line, line + 1, false, { text })
end

--- Asks about the place just after some text on the third line.
---@param method string
---@param before string
---@return any
local function ask(method, before)
  local _, units = vim.str_utfindex(before)
  local answers = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = { line = 2, character = units },
    context = { includeDeclaration = true },
  }, 60000))
  local _, answer = next(answers)
  return assert(answer.result, method .. " gave nothing")
end

local function test()
  await("the server", function()
    local _, client = next((vim.lsp.get_clients or vim.lsp.get_active_clients)())
    return client and client.initialized
  end)

  local lead = 'rule Éowyn = ["🐉", '
  set_line(2, lead .. "stamina_f(1)]")
  await("the fault", function() return #vim.diagnostic.get(0) == 1 end)
  local fault = vim.diagnostic.get(0)[1]
  assert(fault.col == #lead and fault.end_col == #lead + #"stamina_f", vim.inspect(fault))
  assert(fault.message:find("did you mean stamina_of?", 1, true), fault.message)

  vim.api.nvim_buf_set_text(0, 2, #lead + 8, 2, #lead + 8, { "o" })
  await("the mend", function() return #vim.diagnostic.get(0) == 0 end)
  assert(#ask("references", lead) == 2)
  assert(ask("documentSymbol", "")[1].name == "Éowyn")

  set_line(2, lead .. "stamina_of(")
  assert(ask("hover", lead).contents.value:find("Twice health.", 1, true))
  assert(ask("completion", lead .. "stamina_of(")[1].label == "con:")

  set_line(2, 'rule   Éowyn=["🐉",skill_roll]')
  vim.lsp.util.apply_text_edits(ask("formatting", ""), vim.api.nvim_get_current_buf(), "utf-16")
  assert(vim.fn.getline("$") == lead .. "skill_roll]", vim.fn.getline("$"))

  set_line(2, lead .. "skill_roll]")
  vim.o.hidden = true
  local jump = vim.lsp.util.show_document or vim.lsp.util.jump_to_location
  jump(ask("definition", lead)[1], "utf-16")
  assert(vim.fn.expand("<cword>") == "skill_roll" and vim.fn.expand("%:p:h:t") == "d6", vim.fn.expand("%:p"))
end

local passed, why = pcall(test)
print(passed and "all is well" or why)
vim.cmd(passed and "qall!" or "cquit")
