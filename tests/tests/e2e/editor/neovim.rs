//! The language server in a real editor: `cargo test -p adversarial-tests -- --ignored neovim`.

use adversarial_tests::{Project, Run, binary};

use super::{LIBRARY, OVER_MAX, test_of};

/// What the user does, with Neovim's own commands. It runs on Neovim 0.7 and later.
const SESSION: &str = r#"
local function await(what, done) assert(vim.wait(60000, done, 20), "no " .. what) end
local server = vim.lsp.start_client({ cmd = { vim.env.SERVER, "lsp" }, root_dir = vim.fn.getcwd() })
local function edit(file)
  vim.cmd("edit " .. file)
  vim.lsp.buf_attach_client(0, server)
  await("server", function() return vim.lsp.get_client_by_id(server).initialized end)
end
vim.o.hidden = true

edit("tests/api.rs")
await("diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
print("seen: " .. vim.diagnostic.get(0)[1].message)

vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
local function accept() vim.api.nvim_input(vim.fn.pumvisible() == 1 and "<C-n><C-y><Esc>" or "") end
local timer = vim.loop.new_timer()
timer:start(50, 50, vim.schedule_wrap(accept))
vim.o.completeopt = "menuone,noselect"
vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes('gg0f"f"i<C-x><C-o>', true, false, true), "x!", false)
timer:stop()
await("correction", function() return #vim.diagnostic.get(0) == 0 end)

edit("src/lib.rs")
vim.fn.search("list_contacts")
vim.ui.select = function(actions, _, choose) choose(actions[1]) end
vim.lsp.buf.code_action()
await("stub", function() return vim.fn.bufexists("tests/adversarial/list_contacts.rs") == 1 end)
vim.cmd("wall | qall")
"#;

#[test]
#[ignore = "needs nvim"]
fn neovim_sees_a_diagnostic_completes_an_id_and_applies_a_stub() {
    let project = Project::new("crm");
    project
        .write("src/lib.rs", LIBRARY)
        .write("session.lua", SESSION);
    project.write("tests/api.rs", test_of("list_contacts/ids/ov"));
    let mut neovim = project.command("nvim");
    neovim.args([
        "--headless",
        "--clean",
        "-n",
        "-c",
        "luafile session.lua",
        "-c",
        "cquit",
    ]);
    neovim.env("SERVER", binary());
    for folder in ["XDG_CACHE_HOME", "XDG_STATE_HOME"] {
        neovim.env(folder, project.path(".neovim"));
    }
    Run::of(&mut neovim)
        .success()
        .says("seen: no case has the id `list_contacts/ids/ov`");

    let report = project.report();
    assert_eq!(report.with_status("met"), [OVER_MAX]);
    let stub = &report.case("list_contacts/org_id/wrong-tenant")["void_tests"][0];
    assert_eq!(stub["reason"], "it is still a stub");
}
