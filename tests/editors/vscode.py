"""Real VS Code: code-server with a fresh profile, shown in headless Chromium."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
from playwright.sync_api import expect, sync_playwright

from tests.editors.tools import ROOT, program, require
from tests.support import Tree, eventually

PATIENCE_MS = 90_000
VIEWPORT = {"width": 1400, "height": 860}
CODE_SERVER = ROOT / ".tools" / "code-server"

QUIET = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoUpdate": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "json.schemaDownload.enable": False,
    "chat.mcp.gallery.enabled": False,
    "remote.autoForwardPorts": False,
    "git.enabled": False,
    "files.autoSave": "off",
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    # An editor takes the focus some time after a click, which would close a palette opened since.
    "workbench.quickOpen.closeOnFocusLost": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
}
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=PATIENCE_MS)


class Window:
    def __init__(self, page):
        self.page = page
        self.panel = page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
        self.title = self.panel.locator("main > h1")
        self.status = page.locator(".statusbar")
        self.toasts = page.locator(".notifications-toasts")
        self.dialog = page.locator(".monaco-dialog-box")
        self.editor = page.locator(".editor-group-container").first
        self.lenses = self.editor.locator(".codelens-decoration a")

    def run(self, command):
        self.page.keyboard.press("F1")
        self.pick(f">{command}", command)

    def open(self, place):
        """`place` is "path:line"."""
        path, line = place.split(":")
        self.page.keyboard.press("F1")
        self.pick(place, Path(path).name)
        self.expect_file(Path(path).name)
        expect(self.status).to_contain_text(f"Ln {line},")

    def return_to(self, place):
        """From the panel, whose column would otherwise get the file."""
        self.editor.locator(".tab.active").click()
        expect(self.editor).to_have_class(re.compile(r"\bactive\b"))
        self.open(place)

    def close_everything(self):
        mark = self.status.get_by_text("Tidied")
        before = mark.inner_text()
        self.page.set_viewport_size(VIEWPORT)
        self.page.keyboard.press("Escape")
        mark.click()
        expect(mark).not_to_have_text(before)

    def reload(self):
        # With a file to open in its address, a window restores none of its editors.
        self.page.evaluate("history.replaceState(null, '', location.href.split('&payload')[0])")
        with self.page.expect_event("load"):
            self.run("Developer: Reload Window")

    def pick(self, typed, label):
        self.page.locator(".quick-input-widget input[type=text]").fill(typed)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()

    def expect_file(self, name):
        expect(self.editor.locator(".tab.active")).to_contain_text(name)

    def expect_ready(self):
        expect(self.status.get_by_role("button", name=re.compile("files? indexed"))).to_be_visible()

    def explain_first_function(self):
        self.expect_ready()
        self.click_until(self.lenses.first, tab="ctxd")

    def click_until(self, link, *, tab):
        """VS Code redraws lenses and chat when it likes, and a click that meets that is lost."""
        for _ in range(PATIENCE_MS // 5000):
            link.click()
            with suppress(AssertionError):
                return expect(self.page.locator(".tab", has_text=tab)).to_be_visible(timeout=5000)
        raise AssertionError(f"no tab named {tab} opened")

    def button(self, name):
        return self.panel.get_by_role("button", name=name, exact=True)

    def section(self, title):
        return self.panel.get_by_role("group", name=title, exact=True)

    def chat(self, message):
        self.page.locator(".interactive-input-part .monaco-editor").click()
        self.page.keyboard.press("Control+A")
        self.page.keyboard.insert_text(message)
        self.page.keyboard.press("Enter")

    def ask(self, question):
        box = self.panel.get_by_label("Follow-up question")
        box.fill(question)
        box.press("Enter")


def code_server(profile, extensions):
    """The command and its environment. `bin/code-server` would take any node from PATH."""
    entry = CODE_SERVER / "share/code-server/out/node/entry.js"
    require(entry.is_file(), "code-server")
    (profile / "config.yaml").write_text("auth: none\n")
    folders = ["--user-data-dir", profile / "data", "--extensions-dir", extensions]
    quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    command = [CODE_SERVER / "bin/node", entry, "--config", profile / "config.yaml"]
    environment = os.environ | {
        "EXTENSIONS_GALLERY": "{}",
        "HOME": str(profile),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "VSCODE_CLI": "1",  # or a login shell's PATH would replace this one
        "XDG_CONFIG_HOME": os.environ.get("XDG_CONFIG_HOME", str(Path.home() / ".config")),  # pip's
    }
    return [*command, *folders, *quiet], environment


@contextmanager
def launch(extensions, opened, file, *, settings=None, env=None, trusted=True, storage=None):
    """A window on a folder or a `.code-workspace` file, with `file` in the editor.

    `storage` is a folder that serves as the extension's global storage.
    """
    with (
        _server(extensions, settings or {}, env or {}, trusted, storage) as address,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE) as browser,
    ):
        page = browser.new_page(
            viewport=VIEWPORT,
            locale="en-US",
            permissions=["clipboard-read", "clipboard-write"],
        )
        page.set_default_timeout(PATIENCE_MS)
        query = {
            "folder" if opened.is_dir() else "workspace": opened,
            "payload": json.dumps([["openFile", f"vscode-remote://{address}{file}"]]),
        }
        page.goto(f"http://{address}/?{urlencode(query)}")
        yield Window(page)


@contextmanager
def _server(extensions, settings, env, trusted, storage):
    # Not under tmp_path: the profile holds Unix sockets, whose paths must be short.
    with tempfile.TemporaryDirectory(prefix="code-", ignore_cleanup_errors=True) as name:
        profile = Path(name)
        (profile / "data/User/globalStorage").mkdir(parents=True)
        if storage:
            (profile / "data/User/globalStorage/ctxd.ctxd").symlink_to(storage)
        (profile / "data/User/settings.json").write_text(json.dumps(QUIET | settings))
        # This is a remote window, which takes a machine's setting from the user's only by a race.
        of_machine = {key: settings[key] for key in settings.keys() & {"ctxd.path"}}
        Tree(profile).write("data/Machine/settings.json", json.dumps(of_machine))
        command, environment = code_server(profile, extensions)
        command += ["--bind-addr", "127.0.0.1:0", *["--disable-workspace-trust"] * trusted]
        log = profile / "server.log"
        with log.open("w") as output:
            server = psutil.Popen(
                command,
                env=environment | {"TMPDIR": name} | env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            listening = re.compile(r"listening on http://([\d.:]+)/")
            yield eventually(lambda: listening.search(log.read_text()), PATIENCE_MS / 1000)[1]
        finally:
            _end(server)


def _end(server):
    """With all that it started: VS Code keeps a closed window's extensions alive for hours."""
    processes = [server, *server.children(recursive=True)]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=3)
