"""Drives headless Neovim, set up as the manual says."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.editors.harness import documented


class Neovim:
    def __init__(self, process):
        self.process = process

    def lua(self, code):
        print(json.dumps(code, ensure_ascii=False), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert answer["ok"], answer["value"]
        return answer.get("value")

    def go_to(self, path, word, *, servers=1):
        """Puts the cursor on the last `word` of the file, once the servers have attached."""
        self.lua(f"""
            vim.cmd.cclose()
            vim.cmd.edit(vim.fn.fnameescape([[{path}]]))
            vim.fn.cursor(1, 1)
            assert(vim.fn.search([[{word}]], 'bw') > 0)
            wait_for(function() return #vim.lsp.get_clients({{ bufnr = 0 }}) == {servers} end)
        """)

    def run(self, command):
        """Types an Ex command; see `outcome` in the driver."""
        return self.lua(f"return outcome(function() vim.cmd([=[{command}]=]) end)")

    def health(self):
        return self.lua("""
            vim.cmd('checkhealth cqs')
            wait_for(function() return vim.bo.filetype == 'checkhealth' end)
            local report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\\n')
            vim.cmd.bwipeout()
            return report
        """)


@contextmanager
def start(environment, project):
    init = Path(environment["HOME"], "init.lua")
    init.write_text(documented("lua", "Neovim"))
    driver = Path(__file__).with_name("neovim_driver.lua")
    with subprocess.Popen(
        [shutil.which("nvim"), "-u", init, "-l", driver],
        cwd=project,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        yield Neovim(process)
